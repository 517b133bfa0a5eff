#include "hadronic/channel/decay_line.hpp"

#include "fuzzer.hpp"

/// Every name that is found stands in the line.
void fuzz(std::string_view input) {
    const auto is_named = [&](const std::string& name) { return !name.empty() && input.find(name) != input.npos; };
    try {
        const auto line = pqscan::hadronic::parse_decay_line(input);
        expect(is_named(line.parent));
        for (const auto& product : line.products) {
            for (const std::string& name : product.names) expect(is_named(name));
            for (const std::string& name : product.daughters) expect(is_named(name));
        }
    } catch (const std::invalid_argument&) {
    }
}
