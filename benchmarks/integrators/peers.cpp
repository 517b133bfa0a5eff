#include "integrators/peers.hpp"

#include <gsl/gsl_monte_vegas.h>

#include <memory>

#ifdef PQSCAN_HAS_CUBA
#include <cuba.h>
#endif

namespace pqscan::benchmarks {
namespace {

using Components = std::array<double, 4>;

Components components_of(const Conjugates& a) { return {a[0].real(), a[0].imag(), a[1].real(), a[1].imag()}; }

PeerResult result_of(const Components& c, const Components& error) {
    return {{{{c[0], c[1]}, {c[2], c[3]}}}, std::hypot(std::hypot(error[0], error[1]), error[2], error[3])};
}

/// One real component after the other. A fifth of the calls trains the grid, and is discarded.
PeerResult gsl_vegas(Cube& cube, std::size_t calls, int seed) {
    struct Target {
        Cube& cube;
        std::size_t component = 0;
    } target{cube};
    const auto value = [](double* u, std::size_t /*dimension*/, void* data) {
        const Target& wanted = *static_cast<Target*>(data);
        return components_of(wanted.cube(u))[wanted.component];
    };
    gsl_monte_function function{value, cube.dimension(), &target};
    const std::unique_ptr<gsl_rng, decltype(&gsl_rng_free)> random(gsl_rng_alloc(gsl_rng_mt19937), gsl_rng_free);
    const std::unique_ptr<gsl_monte_vegas_state, decltype(&gsl_monte_vegas_free)> state(
        gsl_monte_vegas_alloc(cube.dimension()), gsl_monte_vegas_free);
    gsl_rng_set(random.get(), seed);
    std::vector<double> lower(cube.dimension(), 0);
    std::vector<double> upper(cube.dimension(), 1);

    Components result{}, error{};
    constexpr std::size_t iterations = 5;
    for (; target.component < result.size(); ++target.component) {
        gsl_monte_vegas_init(state.get());
        for (const std::size_t fifths : {1, 4}) {
            gsl_monte_vegas_integrate(&function, lower.data(), upper.data(), cube.dimension(),
                                      calls * fifths / (5 * result.size() * iterations), random.get(), state.get(),
                                      &result[target.component], &error[target.component]);
        }
    }
    return result_of(result, error);
}

#ifdef PQSCAN_HAS_CUBA

int cuba_integrand(const int* /*dimension*/, const double* u, const int* /*count*/, double* values, void* cube) {
    std::ranges::copy(components_of((*static_cast<Cube*>(cube))(u)), values);
    return 0;
}

/// A tolerance that is never met leaves the number of calls to decide. As an absolute one, it makes
/// Cuhre refine the component with the largest absolute error, which is the one that matters.
constexpr double tolerance = 1e-30;

/// Sobol points in eight equal iterations. Cuba's seed 0 selects them.
PeerResult cuba_vegas(Cube& cube, std::size_t calls, int /*seed*/) {
    Components result{}, error{}, probability{};
    int done = 0, failure = 0;
    const int each = static_cast<int>(calls / 8);
    Vegas(cube.dimension(), result.size(), cuba_integrand, &cube, 1, 0, tolerance, 0, 0, 0, 8 * each, each, 0, 1000, 0,
          nullptr, nullptr, &done, &failure, result.data(), error.data(), probability.data());
    return result_of(result, error);
}

Peer cuhre(int degree) {
    return [degree](Cube& cube, std::size_t calls, int /*seed*/) {
        constexpr int last_regions_only = 4;
        Components result{}, error{}, probability{};
        int regions = 0, done = 0, failure = 0;
        Cuhre(cube.dimension(), result.size(), cuba_integrand, &cube, 1, 0, tolerance, last_regions_only, 0, calls,
              degree, nullptr, nullptr, &regions, &done, &failure, result.data(), error.data(), probability.data());
        return result_of(result, error);
    };
}

#endif

}  // namespace

std::map<std::string, Peer> peers() {
    std::map<std::string, Peer> all{{"gsl-vegas", gsl_vegas}};
#ifdef PQSCAN_HAS_CUBA
    // Otherwise Cuba forks workers, whose time would not be counted.
    setenv("CUBACORES", "0", 1);
    all.insert({{"cuba-vegas", cuba_vegas}, {"cuhre-7", cuhre(7)}, {"cuhre-9", cuhre(9)}});
#endif
    return all;
}

}  // namespace pqscan::benchmarks
