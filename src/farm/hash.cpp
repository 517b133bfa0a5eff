#include "farm/hash.hpp"

#include <fmt/core.h>
#include <link.h>
#include <xxhash.h>

#include <stdexcept>

namespace pqscan::farm {
namespace {

using Segment = ElfW(Phdr);
using Note = ElfW(Nhdr);

std::span<const std::byte> find_build_note(const std::byte* notes, const Segment& segment) {
    const auto aligned = [&](std::size_t size) { return (size + segment.p_align - 1) & ~(segment.p_align - 1); };
    for (std::size_t at = 0; at + sizeof(Note) <= segment.p_memsz;) {
        const auto* note = reinterpret_cast<const Note*>(notes + at);
        const std::size_t body = aligned(at + sizeof(Note) + note->n_namesz);
        if (note->n_type == NT_GNU_BUILD_ID) return {notes + body, note->n_descsz};
        at = aligned(body + note->n_descsz);
    }
    return {};
}

}  // namespace

std::string Hash::text() const { return fmt::format("{:016x}{:016x}", high, low); }

Hash hash_of(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

std::string build_id() {
    // The loader lists the program itself first.
    dl_phdr_info program{};
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* first) {
            *static_cast<dl_phdr_info*>(first) = *object;
            return 1;
        },
        &program);
    for (const Segment& segment : std::span(program.dlpi_phdr, program.dlpi_phnum)) {
        if (segment.p_type != PT_NOTE) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
        const auto* notes = reinterpret_cast<const std::byte*>(program.dlpi_addr + segment.p_vaddr);
        if (const auto note = find_build_note(notes, segment); !note.empty()) return hash_of(note).text();
    }
    throw std::runtime_error("this program has no build id; link it with -Wl,--build-id");
}

}  // namespace pqscan::farm
