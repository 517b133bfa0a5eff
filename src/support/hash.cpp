#include "support/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <istream>
#include <memory>
#include <vector>

namespace pqscan {

std::string Hash::text() const { return fmt::format("{:016x}{:016x}", high, low); }

Hash hash_of(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

Hash hash_of(std::istream& stream) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_128bits_reset(state.get());
    for (std::vector<char> block(1 << 16); stream.read(block.data(), std::ssize(block)).gcount() > 0;) {
        XXH3_128bits_update(state.get(), block.data(), stream.gcount());
    }
    const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
    return {hash.low64, hash.high64};
}

std::uint64_t seeded_hash(std::string_view text, std::uint64_t seed) {
    return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

}  // namespace pqscan
