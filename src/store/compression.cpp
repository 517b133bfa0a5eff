#include "store/compression.hpp"

#include <zlib.h>

#include <algorithm>
#include <bitset>
#include <stdexcept>

namespace pqscan::store {
namespace {

void require(bool success) {
    if (!success) throw std::runtime_error{"zlib could not compress a chunk"};
}

/// Noise takes about 220 of the 256 values in 512 bytes. Runs, as of zeros or of NaN, need no search either.
std::pair<int, int> level_and_strategy(const std::vector<unsigned char>& plane) {
    constexpr std::size_t samples = 512;
    std::bitset<256> seen;
    std::size_t repeats = 0;
    for (std::size_t sample = 1; sample <= samples; ++sample) {
        const std::size_t place = sample * (plane.size() - 1) / samples;
        seen[plane[place]] = true;
        repeats += place > 0 && plane[place] == plane[place - 1] ? 1 : 0;
    }
    if (repeats > samples / 4) return {1, Z_RLE};
    return {seen.count() > 200 ? 0 : 1, Z_DEFAULT_STRATEGY};
}

}  // namespace

Compressor::Compressor() : stream_(std::make_unique<z_stream>()) { require(deflateInit(stream_.get(), 1) == Z_OK); }

Compressor::~Compressor() { deflateEnd(stream_.get()); }

std::span<const unsigned char> Compressor::compress(std::span<const std::uint64_t> words) {
    constexpr unsigned planes = sizeof(std::uint64_t);
    plane_.resize(words.size());
    output_.resize(2 * words.size_bytes() + 1024);
    require(deflateReset(stream_.get()) == Z_OK);
    stream_->next_out = output_.data();
    stream_->avail_out = static_cast<uInt>(output_.size());
    for (unsigned byte = 0; byte < planes; ++byte) {
        std::transform(words.begin(), words.end(), plane_.begin(),
                       [&](std::uint64_t word) { return word >> (8 * byte); });
        const auto [level, strategy] = level_and_strategy(plane_);
        require(deflateParams(stream_.get(), level, strategy) == Z_OK);
        stream_->next_in = plane_.data();
        stream_->avail_in = static_cast<uInt>(plane_.size());
        const bool last = byte + 1 == planes;
        require(deflate(stream_.get(), last ? Z_FINISH : Z_BLOCK) == (last ? Z_STREAM_END : Z_OK));
    }
    return {output_.data(), stream_->total_out};
}

}  // namespace pqscan::store
