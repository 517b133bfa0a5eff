#include "fuzzer.hpp"
#include "input/read_job.hpp"
#include "pqscan/simple_model.hpp"

namespace {

class Described : public pqscan::SimpleModel {
public:
    explicit Described(const pqscan::Config& config)
        : SimpleModel(config, {{{"A"}, {"B"}}, {{"BR"}}, {{"loops", {"1", "2"}}}, {"omega"}}) {}
    void evaluate(const pqscan::Request&, const pqscan::Point&, std::size_t, pqscan::Row) const override {}
};

}  // namespace

/// A job that is accepted comes back unchanged from its own text.
void fuzz(std::string_view input) {
    // With no slash, typed or escaped, a job can name no file outside the fuzzer's folder.
    for (const char* part : {"/", "2f", "2F"}) {
        if (input.find(part) != std::string_view::npos) return;
    }
    const auto make = [](const pqscan::Config& config) { return std::make_unique<Described>(config); };
    const std::vector<pqscan::ModelType> models{{"m", {"decays"}, make}};
    const auto job = pqscan::input::parse_job(std::string(input), "job", models);
    try {
        const auto again = pqscan::input::parse_job(job.text, "job", models);
        expect(again.text == job.text && again.centre == job.centre);
    } catch (const pqscan::InputError&) {
        expect(false);
    }
}
