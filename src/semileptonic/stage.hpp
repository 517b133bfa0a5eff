#pragma once

#include <string_view>
#include <unordered_map>

#include "pqscan/simple_model.hpp"

/// Dey and Nandi, "Study of Form Factors and Observables in Bc -> Ds* l l and Bc -> Ds* nu nubar decays".
/// Equations and tables are that paper's. Masses are in GeV.
namespace pqscan::semileptonic {

class Stage;

/// The parameters and conventions of one point, by name.
class Inputs {
public:
    Inputs(const Stage& stage, const Point& point) : stage_(stage), point_(point) {}

    [[nodiscard]] double operator()(std::string_view parameter) const;
    [[nodiscard]] const std::string& convention(std::string_view name) const;
    /// Throws an InputError that points at the parameter.
    [[noreturn]] void refuse(std::string_view parameter, const std::string& reason) const;

private:
    const Stage& stage_;
    const Point& point_;
};

/// What the models of the paper's stages share.
class Stage : public SimpleModel {
public:
    /// The variable of bins and windows is always q2.
    Stage(const Config& config, Description description, double seconds);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    [[nodiscard]] Predictions predict(const Request& request, std::span<const Point> points, Farm& farm) const override;

    /// Throws InputError if the config lacks the parameter.
    [[nodiscard]] std::size_t index_of(std::string_view parameter) const;
    [[nodiscard]] const Config& config() const { return config_; }

private:
    Config config_;
    std::unordered_map<std::string_view, std::size_t> places_;
};

}  // namespace pqscan::semileptonic
