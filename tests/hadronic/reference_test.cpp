// reference.csv holds values of the same model from an independent program, with their numerical errors.
#include <map>

#include "csv/table.hpp"
#include "hadronic/calculation.hpp"
#include "hadronic/explain/diagram_values.hpp"
#include "support/names.hpp"

namespace pqscan::hadronic {
namespace {

struct Reference {
    std::string decay;
    std::string overrides;
    std::size_t observable;
    std::optional<Range> bin;
    double value;
    double error;

    [[nodiscard]] double tolerance() const {
        const bool rate = observable == BR || observable == dBR_domega;
        return std::max(2 * error, rate ? 2e-3 * value : std::min(2e-3, 0.03 * std::abs(value)));
    }
    [[nodiscard]] std::string label() const { return decay + " " + observables()[observable].name + " " + overrides; }
};

std::vector<Reference> references_of(const std::string& config) {
    std::ostringstream text;
    text << std::ifstream("tests/hadronic/reference.csv").rdbuf();
    const csv::Table table(text.str(), "reference.csv",
                           {"config", "decay", "overrides", "observable", "omega_from", "omega_to", "value", "error"});
    const std::vector<std::string> names = names_of(observables());
    std::vector<Reference> rows;
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (table.text(row, "config") != config) continue;
        const std::size_t observable = std::ranges::find(names, table.text(row, "observable")) - names.begin();
        rows.push_back({table.text(row, "decay"),
                        table.text(row, "overrides"),
                        observable,
                        {},
                        table.number(row, "value"),
                        table.number(row, "error")});
        if (const auto from = table.optional_number(row, "omega_from"))
            rows.back().bin = {*from, table.number(row, "omega_to")};
    }
    return rows;
}

template <class Item>
std::size_t place_in(std::vector<Item>& items, const Item& item) {
    const std::size_t place = std::ranges::find(items, item) - items.begin();
    if (place == items.size()) items.push_back(item);
    return place;
}

/// Our values for the rows, all by one rule, as in an error budget.
std::vector<double> computed(const std::string& config, const std::vector<Reference>& rows) {
    std::vector<std::string> decays, overrides;
    std::vector<Range> bins;
    std::vector<std::array<std::size_t, 3>> places;
    for (const Reference& row : rows) {
        places.push_back({place_in(overrides, row.overrides), place_in(decays, row.decay), row.bin ? bins.size() : 0});
        if (row.bin) bins.push_back(*row.bin);
    }
    Calculation calculation(config, decays);
    calculation.job.request.bins = bins;
    std::vector<Point> points;
    points.reserve(overrides.size());
    for (const std::string& changes : overrides) points.push_back(calculation.point(changes));
    const Predictions predictions = calculation.predict(points);
    EXPECT_THAT(predictions.warnings, testing::IsEmpty());

    std::vector<double> values;
    for (std::size_t i = 0; i < rows.size(); ++i)
        values.push_back(predictions.at(places[i][0], places[i][1], rows[i].observable, places[i][2]).value);
    return values;
}

void expect_all_met(const std::string& config, std::size_t count) {
    std::map<std::string, std::vector<Reference>> by_overrides;
    const std::vector<Reference> all = references_of(config);
    ASSERT_EQ(all.size(), count);
    for (const Reference& row : all) by_overrides[row.overrides].push_back(row);
    for (const auto& [overrides, rows] : by_overrides) {
        const std::vector<double> values = computed(config, rows);
        for (std::size_t i = 0; i < rows.size(); ++i)
            EXPECT_NEAR(values[i], rows[i].value, rows[i].tolerance()) << rows[i].label();
    }
}

TEST(Reference, EveryRowOfDPiPi) { expect_all_met("bc-d-pipi", 414); }

TEST(Reference, EveryRowOfKPiH) { expect_all_met("bc-kpi-h", 312); }

TEST(Reference, EveryRowOfTheGeneralConfig) { expect_all_met("bc-hadronic", 20); }

TEST(Reference, ShiftsOfDPiPi) {
    std::vector<Reference> rows = references_of("bc-d-pipi");
    std::erase_if(rows, [](const Reference& row) {
        const auto is_set = [&](const Convention& convention) {
            return row.overrides.find(convention.name) != std::string::npos;
        };
        return row.bin || std::ranges::any_of(conventions(), is_set);
    });
    const std::vector<double> values = computed("bc-d-pipi", rows);
    std::size_t shifts = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        EXPECT_NEAR(values[i], rows[i].value, rows[i].observable == BR ? 2e-3 * rows[i].value : 2e-3)
            << rows[i].label();
        for (std::size_t centre = 0; centre < rows.size(); ++centre) {
            if (i == centre || !rows[centre].overrides.empty() || rows[centre].decay != rows[i].decay ||
                rows[centre].observable != rows[i].observable)
                continue;
            const double shift = rows[i].value - rows[centre].value;
            EXPECT_NEAR(values[i] - values[centre], shift, std::max(0.03 * std::abs(shift), 2 * rows[i].error))
                << rows[i].label();
            ++shifts;
        }
    }
    EXPECT_EQ(shifts, 352);
}

/// The tree parts of the last diagrams, as independently computed to four decimals.
void expect_diagrams(const std::string& config, const std::string& decay, double omega,
                     const std::vector<std::complex<double>>& expected) {
    const Calculation calculation(config, {decay});
    SerialFarm farm(*calculation.job.model);
    const auto diagrams = diagram_values(calculation.physics(), calculation.decay(), calculation.point(), omega, farm);
    ASSERT_EQ(diagrams.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const std::size_t tree = diagrams.size() == 8 && i >= 4 ? 1 : 0;
        EXPECT_LT(std::abs(diagrams[i].by_ckm[tree].value - expected[i]), 1e-4 + 2e-4 * std::abs(expected[i]))
            << decay << " " << letter_of(diagrams[i].diagram);
    }
}

TEST(Reference, SingleDiagrams) {
    expect_diagrams("bc-d-pipi", "B_c+ -> D0 (rho+ -> pi+ pi0)", 0.775,
                    {{-0.3154, 9.0970},
                     {5.9556, 1.8764},
                     {0.1405, -2.7992},
                     {-0.5623, 3.6490},
                     {-1.9932, 1.2730},
                     {1.0489, -2.0163},
                     {-0.1114, 0.2330},
                     {0.6312, -0.0946}});
    expect_diagrams("bc-kpi-h", "B_c+ -> D0 (K*+ -> K0 pi+)", 0.892,
                    {{-1.2426, 6.9950},
                     {3.0807, 5.6006},
                     {0.0477, -1.4443},
                     {-0.3067, 1.9602},
                     {-2.0613, 0.7746},
                     {1.0905, 0.0450},
                     {-0.1302, 0.0609},
                     {0.3789, -0.0562}});
    expect_diagrams("bc-hadronic", "B_c+ -> D0 pi+", 0,
                    {{-0.1261, 0.8915},
                     {0.3577, 0.6551},
                     {0.0024, -0.2414},
                     {-0.0301, 0.2773},
                     {-0.3840, 0.0669},
                     {0.1726, -0.0057},
                     {-0.0136, 0.0063},
                     {0.0529, -0.0063}});
    expect_diagrams("bc-kpi-h", "B_c+ -> anti-K0 (K*+ -> K0 pi+)", 0.892,
                    {{0.8108, -0.4278}, {-0.7981, 0.4028}, {-0.0447, 0.0316}, {0.1442, -0.0087}});
}

}  // namespace
}  // namespace pqscan::hadronic
