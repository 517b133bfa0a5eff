#include <sstream>

#include "farm/journal_format.hpp"
#include "fuzzer.hpp"

/// Whatever follows a whole record, that record is found first, and none reaches past the end of the file.
void fuzz(std::string_view input) {
    using namespace pqscan::farm;
    const JournalHeader header;
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
    append_record(bytes, {1, 2}, std::vector{1.0, 2.0});
    const std::size_t first_end = bytes.size();
    bytes += input;
    append_record(bytes, {3, 4}, std::vector{3.0});

    std::istringstream file(bytes);
    std::uint64_t reached = sizeof header;
    const std::uint64_t end = scan_journal(file, bytes.size(), [&](const RecordHeader& record, std::uint64_t offset) {
        expect(offset >= reached && record.size <= bytes.size());
        reached = offset + sizeof record + record.size;
    });
    expect(end == reached && end >= first_end && end <= bytes.size());
}
