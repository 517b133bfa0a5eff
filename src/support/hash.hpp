#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

namespace pqscan {

/// 128 bits of XXH3.
struct Hash {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const Hash&) const = default;
    Hash operator^(const Hash& other) const { return {low ^ other.low, high ^ other.high}; }
    [[nodiscard]] std::string text() const;

    struct Bucket {
        std::size_t operator()(const Hash& hash) const noexcept { return hash.low; }
    };
};

Hash hash_of(std::span<const std::byte> bytes);
inline Hash hash_of(std::span<const double> numbers) { return hash_of(std::as_bytes(numbers)); }
inline Hash hash_of(std::string_view text) { return hash_of(std::as_bytes(std::span(text))); }

/// Of all that is left in the stream.
Hash hash_of(std::istream& stream);

/// 64 bits, which each seed makes differently.
std::uint64_t seeded_hash(std::string_view text, std::uint64_t seed);

}  // namespace pqscan
