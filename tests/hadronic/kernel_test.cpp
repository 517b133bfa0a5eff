#include "hadronic/diagrams/kernel.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

namespace pqscan::hadronic {
namespace {

using enum Current;
using enum Diagram;
using particles::MesonKind;
using Three = std::array<double, 3>;

/// A point at which kernels are compared. The amplitudes are functions of z and x3 themselves.
struct KernelPoint {
    double r = 0.3, rb = 0.75, rc = 0.2, eta = 0.04, xB = 0.25, z = 0.35, x3 = 0.45;
    Three first{1.1, 0.7, 0.4};
    Three second{1, 0, 0};
    double w = std::sqrt(eta * (1 - r * r));
    double r0 = 0;
    MesonKind first_kind = MesonKind::vector;
    bool exact = true;

    [[nodiscard]] hadronic::Setup setup() const {
        return {.scheme = {.exact_kernels = exact, .gaussian_bc = true},
                .mesons = {first_kind, r > 0 ? MesonKind::charmed : MesonKind::pseudoscalar, r},
                .m_Bc = 1,
                .m_b = rb,
                .m_c = rc};
    }

    [[nodiscard]] double at(Diagram diagram, const pqcd::Linear& linear) const {
        pqcd::Fractions x{};
        const Nesting place = nesting_of(diagram);
        x[place.xB] = xB;
        x[place.z] = z;
        x[place.x3] = x3;
        return linear(x);
    }

    [[nodiscard]] double kernel(Diagram diagram, Current current, Flow flow = Flow::A) const {
        // The odd amplitudes change sign where the fraction is the antiquark's.
        Three one{first[0], w * first[1], w * first[2]};
        Three two{second[0], r0 * second[1], r0 * second[2]};
        if (flow == Flow::B) one[first_kind == MesonKind::vector ? 1 : 2] *= -1;
        if (flow == Flow::A) two[2] *= -1;
        const Kernel table = hard_kernel(setup(), Kinematics(setup(), diagram, eta), diagram, current, flow);
        double sum = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            for (std::size_t j = 0; j < 3; ++j) sum += one[i] * two[j] * at(diagram, table[i][j]);
        }
        return sum;
    }
};

KernelPoint random_kernel_point(std::mt19937& random) {
    std::uniform_real_distribution<double> uniform(0.1, 0.6);
    const auto next = [&] { return uniform(random); };
    return {next(), next(), next(), next(), next(), next(), next(), {next(), next(), next()}};
}

/// The closed forms of a pair and a D meson, exact in every mass.
double closed_form_with_d(const KernelPoint& p, Diagram diagram, Current current) {
    const Kinematics k(p.setup(), diagram, p.eta);
    const double Qp = p.at(diagram, k.Qp), Qm = p.at(diagram, k.Qm), mq = k.mq, r = p.r, w = p.w;
    const double Dp = r * r, Dm = 1 - p.eta, ep = 1 - r * r, em = -p.eta;
    const double eD = ep * Dm + em * Dp, eQ = ep * Qm + em * Qp, DQ = Dp * Qm + Dm * Qp, es = ep + em;
    const double f0 = p.first[0], fs = p.first[1], fp = fs + p.first[2], fm = fs - p.first[2];
    const std::map<std::pair<Diagram, Current>, double> forms{
        {{a, LL}, f0 * (mq * (2 * eD - r * es) + 2 * r * eQ - ep * Dm * Qm - em * Dp * Qp)},
        {{b, LL}, f0 * (2 * r * eQ - ep * Dp * Qm - em * Dm * Qp)},
        {{a, SP}, 2 * w * fs * (2 * DQ - r * (Qp + Qm) - mq * (Dp + Dm - 4 * r))},
        {{b, SP}, 2 * w * fs * (2 * r * (Qp + Qm) - DQ)},
        {{c, LL}, f0 * (es * DQ - r * eQ)},
        {{d, LL}, f0 * (eD * (Qp + Qm) - r * eQ)},
        {{c, LR}, w * (fp * Qp * (Dm + r) + fm * Qm * (Dp + r))},
        {{d, LR}, w * (fm * Qp * (Dm + r) + fp * Qm * (Dp + r))},
        {{c, SP}, f0 * (eD * (Qp + Qm) - r * eQ)},
        {{d, SP}, f0 * (es * DQ - r * eQ)},
        {{e, LL}, -f0 * (ep * Dm * Qm + em * Dp * Qp) - 2 * r * w * fs * (Qp + Qm)},
        {{f, LL},
         -f0 * (ep * Dm * Qp + em * Dp * Qm + 2 * r * mq * es) -
             w * (fp * (2 * r * Qp + mq * Dp) + fm * (2 * r * Qm + mq * Dm))},
        {{e, SP}, 2 * r * f0 * eQ + 4 * w * fs * DQ},
        {{f, SP}, -2 * f0 * (2 * r * eQ + mq * eD) - 2 * w * (fp * Dp * Qm + fm * Dm * Qp + 4 * r * mq * fs)},
        {{g, LL}, f0 * (es * DQ - mq * eD) + r * w * (fp * Qp + fm * Qm - 4 * mq * fs)},
        {{h, LL}, f0 * (eQ * (Dp + Dm) + mq * eD) + r * w * (fm * Qp + fp * Qm + 4 * mq * fs)},
        {{g, LR}, -r * f0 * (eQ + mq * es) + w * (fp * Dm * (Qp + mq) + fm * Dp * (Qm + mq))},
        {{h, LR}, -r * f0 * (eQ - mq * es) + w * (fp * Dm * (Qp - mq) + fm * Dp * (Qm - mq))},
    };
    return forms.at({diagram, topology_of(diagram) == Topology::Fe && current == LR ? LL : current});
}

/// The closed forms of annihilation into two light mesons.
double closed_form_without_d(const KernelPoint& p, Diagram diagram, Flow flow) {
    const Kinematics k(p.setup(), diagram, p.eta);
    const double Qp = p.at(diagram, k.Qp), Qm = p.at(diagram, k.Qm), mq = k.mq, em = p.exact ? -p.eta : p.eta;
    const double fs = p.first[1], fp = fs + p.first[2], fm = fs - p.first[2], fP = p.second[1], fT = p.second[2];
    const double twist2 = p.first[0] * p.second[0] * (1 - p.eta), twist3 = p.r0 * p.w, sign = flow == Flow::A ? 1 : -1;
    if (diagram == e) return sign * (-twist2 * Qm - 2 * twist3 * fs * (fP * (Qm + Qp) + fT * (Qm - Qp)));
    if (diagram == f) return sign * (-twist2 * Qp - 2 * twist3 * fP * (fp * Qp + fm * Qm));
    const double mass = (diagram == g ? -mq : mq) * (twist2 + 4 * twist3 * fs * fP);
    if ((diagram == g) == (flow == Flow::A)) {
        return twist2 * (1 + em) * Qp + twist3 * (fp * (fP + fT) * Qp + fm * (fP - fT) * Qm) + mass;
    }
    return twist2 * (Qm + em * Qp) + twist3 * (fm * (fP - fT) * Qp + fp * (fP + fT) * Qm) + mass;
}

std::vector<Current> currents_of(Diagram diagram) {
    if (is_emission(topology_of(diagram))) return {LL, LR, SP};
    return {LL, topology_of(diagram) == Topology::Fa ? SP : LR};
}

TEST(Kernel, MeetsTheValuesOfSymbolicTraces) {
    const KernelPoint p;
    const std::vector<std::tuple<Diagram, Current, double>> values{
        {a, LL, 1.1 * 0.9360588}, {b, LL, 1.1 * 0.327207},  {c, LL, 0.33401742},      {c, LR, 0.121200837358},
        {c, SP, 0.6274719},       {d, LL, -0.3363393},      {d, LR, -0.034184411283}, {d, SP, -0.08817006},
        {e, LL, -0.560710414014}, {e, SP, 0.748834589235},  {f, LL, 0.343550029582},  {f, SP, 0.765835054013},
        {g, LL, -0.381501736872}, {g, LR, -0.061583921878}, {h, LL, 0.42421368189},   {h, LR, -0.022916685543}};
    for (const auto& [diagram, current, value] : values) {
        EXPECT_NEAR(p.kernel(diagram, current), value, 1e-11) << letter_of(diagram) << static_cast<int>(current);
    }
}

TEST(Kernel, TracesEqualTheClosedFormsWithAD) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        KernelPoint p = random_kernel_point(random);
        const bool pseudoscalar = trial % 2 == 1;
        if (pseudoscalar) {
            p.first_kind = MesonKind::pseudoscalar;
            p.eta = 0;
        }
        for (const Diagram diagram : all_diagrams) {
            const Topology topology = topology_of(diagram);
            for (const Current current : currents_of(diagram)) {
                if (topology == Topology::Fe && current == SP && !pseudoscalar) continue;
                const bool reversed =
                    (topology == Topology::Fe && current == LR) || (topology == Topology::Me && current == SP);
                EXPECT_NEAR(p.kernel(diagram, current),
                            (pseudoscalar && reversed ? -1 : 1) * closed_form_with_d(p, diagram, current), 1e-12)
                    << letter_of(diagram) << static_cast<int>(current) << " trial " << trial;
            }
        }
    }
}

TEST(Kernel, TracesEqualTheClosedFormsWithoutAD) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 21; ++trial) {
        KernelPoint p = random_kernel_point(random);
        p.r0 = std::exchange(p.r, 0);
        p.second = random_kernel_point(random).first;
        p.exact = trial % 3 != 0;
        if (trial % 3 == 1) {
            p.first_kind = MesonKind::pseudoscalar;
            p.eta = 0;
        }
        for (const Diagram diagram : {e, f, g, h}) {
            for (const Flow flow : {Flow::A, Flow::B}) {
                EXPECT_NEAR(p.kernel(diagram, LL, flow), closed_form_without_d(p, diagram, flow), 1e-12)
                    << letter_of(diagram) << static_cast<int>(flow) << " trial " << trial;
            }
        }
    }
}

TEST(Kernel, TruncatedOnesAreExactToFirstOrderInR) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 10; ++trial) {
        KernelPoint exact = random_kernel_point(random);
        exact.r = 1e-4;
        // The papers' polarisation vector differs from the exact one at order eta.
        exact.eta = 0;
        exact.first_kind = trial % 2 == 0 ? MesonKind::vector : MesonKind::pseudoscalar;
        KernelPoint truncated = exact;
        truncated.exact = false;
        for (const Diagram diagram : all_diagrams) {
            for (const Current current : currents_of(diagram)) {
                EXPECT_NEAR(truncated.kernel(diagram, current), exact.kernel(diagram, current), 5 * exact.r * exact.r)
                    << letter_of(diagram) << static_cast<int>(current);
            }
        }
    }
}

}  // namespace
}  // namespace pqscan::hadronic
