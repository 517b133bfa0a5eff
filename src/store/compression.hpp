#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

struct z_stream_s;

namespace pqscan::store {

/// Makes what HDF5's shuffle and deflate filters make of a chunk, several times as fast: most bytes of a computed
/// double are noise, and it stores those as they are where the filter would search them for repeats.
class Compressor {
public:
    Compressor();
    ~Compressor();

    /// The words are stored little-endian. The bytes are valid until the next call.
    std::span<const unsigned char> compress(std::span<const std::uint64_t> words);

private:
    std::unique_ptr<z_stream_s> stream_;
    std::vector<unsigned char> plane_;
    std::vector<unsigned char> output_;
};

}  // namespace pqscan::store
