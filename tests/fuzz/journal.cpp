#include <sstream>

#include "farm/journal_format.hpp"
#include "fuzzer.hpp"

/// Whatever damage lies before it, a whole record is found, and none reaches past the end of the file.
void fuzz(std::string_view input) {
    using namespace pqscan::farm;
    const JournalHeader header;
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
    bytes += input.substr(0, input.size() / 8 * 8);
    const Hash key = hash_of(std::as_bytes(std::span(input)));
    append_record(bytes, key, std::vector{1.0, 2.0});

    std::istringstream file(bytes);
    bool found = false;
    const std::uint64_t end = scan_journal(file, bytes.size(), [&](const RecordHeader& record, std::uint64_t offset) {
        expect(record.size <= bytes.size() && offset + record.size <= bytes.size());
        found = found || record.key == key;
    });
    expect(found && end == bytes.size());
}
