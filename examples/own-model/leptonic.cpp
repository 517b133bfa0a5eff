// B_c -> l nu as a model of one's own. The program has every command of pqscan: leptonic run budget.toml
#include <cmath>
#include <numbers>
#include <pqscan/main.hpp>
#include <pqscan/simple_model.hpp>

class Leptonic : public pqscan::SimpleModel {
public:
    explicit Leptonic(const pqscan::Config& config) : SimpleModel(config, describe(), 1e-7), config_(config) {}

    void evaluate(const pqscan::Request& /*request*/, const pqscan::Point& point, std::size_t channel,
                  pqscan::Row row) const override {
        constexpr double fermi = 1.1663788e-5;    // GeV^-2
        constexpr double hbar = 6.582119569e-13;  // GeV ps
        const auto get = [&](const char* name) { return point.parameters[config_.index_of(name)]; };
        const double m_Bc = get("m_Bc");
        const double m_l = get(channel == 0 ? "m_mu" : "m_tau");
        const double amplitude = fermi * get("V_cb") * get("f_Bc") * m_l * (1 - std::pow(m_l / m_Bc, 2));
        const double width = m_l < m_Bc ? m_Bc * amplitude * amplitude / (8 * std::numbers::pi) : 0;
        row(0) = {.value = width * get("tau_Bc") / hbar, .error = 0};
    }

private:
    static pqscan::Description describe() {
        return {.channels = {{"mu", "B_c+ -> mu+ nu_mu", R"(B_c^+ \to \mu^+ \nu_\mu)"},
                             {"tau", "B_c+ -> tau+ nu_tau", R"(B_c^+ \to \tau^+ \nu_\tau)"}},
                .observables = {{.name = "BR", .latex = R"(\mathcal{B})", .long_name = "branching ratio"}}};
    }

    pqscan::Config config_;
};

int main(int argc, char** argv) {
    const auto make = [](const pqscan::Config& config) { return std::make_unique<Leptonic>(config); };
    return pqscan::main(argc, argv, {{.name = "leptonic", .make = make}});
}
