#include <map>
#include <set>

#include "hadronic/calculation.hpp"
#include "hadronic/channel/decay_line.hpp"
#include "hadronic/channel/particle_table.hpp"
#include "hadronic/explain/formula.hpp"

namespace pqscan::hadronic {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// A combination of Wilson coefficients, written as in the papers.
struct Wilsons {
    qcd::WilsonCoefficients c{};

    Wilsons operator+(Wilsons other) const {
        for (std::size_t i = 0; i < c.size(); ++i) other.c[i] += c[i];
        return other;
    }
    Wilsons operator*(double factor) const {
        Wilsons scaled = *this;
        for (double& weight : scaled.c) weight *= factor;
        return scaled;
    }
    Wilsons operator-() const { return *this * -1; }
    Wilsons operator-(const Wilsons& other) const { return *this + -other; }
};

Wilsons C(std::size_t i) {
    Wilsons one;
    one.c[i - 1] = 1;
    return one;
}

Wilsons a_(std::size_t i) {
    if (i <= 2) return C(3 - i) + C(i) * (1.0 / 3);
    return C(i) + C(i % 2 == 1 ? i + 1 : i - 1) * (1.0 / 3);
}

/// The keys are as "tb Fe_LL"; a minus sign in front of V_tb is left out, as in the paper.
void expect_terms(const std::string& decay, std::size_t column, double factor,
                  const std::map<std::string, Wilsons>& expected) {
    const Calculation calculation("bc-d-pipi", {decay});
    EXPECT_EQ(calculation.decay().terms.size(), expected.size());
    for (const Term& term : calculation.decay().terms) {
        const std::string key = std::array{"ub ", "cb ", "tb "}[term.ckm.b_row] +
                                std::string(std::array{"Fe_", "Me_", "Fa_", "Ma_"}[static_cast<int>(term.topology)]) +
                                std::array{"LL", "LR", "SP"}[static_cast<int>(term.current)];
        EXPECT_EQ(term.ckm, (CkmFactor{term.ckm.b_row, term.ckm.b_row, column})) << key;
        const Wilsons wanted = expected.at(key) * (term.ckm.b_row == 2 ? -factor : factor);
        EXPECT_THAT(term.wilson_weights(), testing::Pointwise(testing::DoubleNear(1e-14), wanted.c)) << key;
    }
}

// The paper's terms in Fe_SP vanish for a vector pair.
TEST(Terms, AreEq12OfMaLiXiao) {
    expect_terms("B_c+ -> D0 (rho+ -> pi+ pi0)", 0, 1,
                 {{"ub Fe_LL", a_(1)},
                  {"ub Me_LL", C(1)},
                  {"cb Fa_LL", a_(1)},
                  {"cb Ma_LL", C(1)},
                  {"tb Fe_LL", a_(4) + a_(10)},
                  {"tb Fa_LL", a_(4) + a_(10)},
                  {"tb Fa_SP", a_(6) + a_(8)},
                  {"tb Me_LL", C(3) + C(9)},
                  {"tb Ma_LL", C(3) + C(9)},
                  {"tb Me_LR", C(5) + C(7)},
                  {"tb Ma_LR", C(5) + C(7)}});
}

TEST(Terms, AreEq13OfMaLiXiao) {
    expect_terms("B_c+ -> D+ (rho0 -> pi+ pi-)", 0, std::sqrt(0.5),
                 {{"ub Fe_LL", a_(2)},
                  {"ub Me_LL", C(2)},
                  {"cb Fa_LL", -a_(1)},
                  {"cb Ma_LL", -C(1)},
                  {"tb Fe_LL", -a_(4) + C(9) * (5.0 / 3) + C(10)},
                  {"tb Fe_LR", a_(7) * 1.5},
                  {"tb Me_LL", -C(3) + a_(10) * 1.5},
                  {"tb Me_LR", -(C(5) - C(7) * 0.5)},
                  {"tb Me_SP", C(8) * 1.5},
                  {"tb Fa_LL", -(a_(4) + a_(10))},
                  {"tb Fa_SP", -(a_(6) + a_(8))},
                  {"tb Ma_LL", -(C(3) + C(9))},
                  {"tb Ma_LR", -(C(5) + C(7))}});
}

TEST(Terms, AreEq14OfMaLiXiao) {
    expect_terms("B_c+ -> D_s+ (rho0 -> pi+ pi-)", 1, std::sqrt(0.5),
                 {{"ub Fe_LL", a_(2)},
                  {"ub Me_LL", C(2)},
                  {"tb Fe_LL", a_(9) * 1.5},
                  {"tb Fe_LR", a_(7) * 1.5},
                  {"tb Me_LL", C(10) * 1.5},
                  {"tb Me_SP", C(8) * 1.5}});
}

TEST(Formula, ShowsMixingAndBothFlows) {
    const Calculation calculation("bc-kpi-h", {"B_c+ -> eta (K*+ -> K0 pi+)"});
    const std::string text = amplitude_formula(calculation.decay(), Notation::text);
    EXPECT_THAT(text, HasSubstr("V_cb* V_us [1/sqrt2 a1 cos(phi) Fa_LL(A, eta_q) - a1 sin(phi) Fa_LL(B, eta_s)"));
    EXPECT_THAT(amplitude_formula(calculation.decay(), Notation::latex),
                HasSubstr("- C_{1} \\sin\\phi\\, M_a^{LL}(B, \\eta_s)"));
}

TEST(DecayLine, IsReadAsPeopleTypeIt) {
    const Calculation calculation("bc-hadronic",
                                  {"B_c+ -> D0 (rho+ & rho(1450)+ -> pi+ pi0)", "Bc+->D0(rho+&rho(2S)+->pi+ pi0)",
                                   "  B_c+ \u2192 D0 [ rho(770)+ & rho(1450)+ \u2192 pi+\u00a0pi0 ] "});
    for (std::size_t i = 0; i < 3; ++i)
        EXPECT_EQ(calculation.decay(i).channel.text, "B_c+ -> D0 (rho+ & rho(1450)+ -> pi+ pi0)");
    EXPECT_EQ(parse_decay_line("B_c+ -> (rho-->pi- pi0) K+").products[0].names[0], "rho-");
}

TEST(DecayLine, IsRefusedWithTheReason) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"B_c+ -> D0 pi0", "violates charge"},
        {"B_c+ -> D+ anti-K0", "violates flavour"},
        {"B_c+ -> anti-D0 pi+", "violates flavour"},
        {"B_c+ -> K+ K0", "violates flavour"},
        {"B_c+ -> J/psi pi+", "charmonium"},
        {"B_c+ -> eta_c pi+", "charmonium"},
        {"B_c+ -> D+ anti-D0", "two charmed mesons"},
        {"B_c+ -> D*0 pi+", "charmed vector"},
        {"B_c+ -> B_s0 pi+", "only decays of the b quark"},
        {"B_c+ -> rho+ omega", "two vector"},
        {"B_c+ -> phi pi+", "hairpin"},
        {"B_c+ -> D0 rho(1450)+", "needs the daughters"},
        {"B_c+ -> D0 (rho+ -> pi+ pi-)", "violates charge or flavour in rho+"},
        {"B_c+ -> D+ (rho0 -> pi0 pi0)", "no P-wave"},
        {"B_c+ -> D+ (rho0 -> K+ K-)", "below threshold"},
        {"B_c+ -> D+ (rho0 & phi -> K+ K-)", "need the same quarks"},
        {"B_c+ -> D0 (rho+ & rho+ -> pi+ pi0)", "twice"},
        {"B_c+ -> D0 (K+ -> pi+ pi0)", "must be a vector resonance"},
        {"B_c+ -> D0 roh+", "did you mean 'rho+'"},
        {"B_c- -> anti-D0 pi-", "must start from B_c+"},
        {"B_c+ -> D0 pi+ pi0", "two products, not 3"},
        {"B_c+ -> D0 (rho+ -> pi+ pi0", "')' is missing at the end"},
        {"B_c+ D0 pi+", "'->' is missing before 'D0'"},
        {"", "a particle is missing"},
    };
    for (const auto& one : cases) {
        EXPECT_THAT([&] { Calculation("bc-hadronic", {one.first}); },
                    ThrowsMessage<InputError>(testing::AllOf(HasSubstr(".toml:3:"), HasSubstr(one.second))))
            << one.first;
    }
}

TEST(Particles, AreRefusedWithTheReason) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"like = 'X'", "in a circle"},
        {"like = 'K*'", "unknown particle 'K*'"},
        {"like = 'K*+'\nmas = 1.4", "did you mean 'mass'"},
        {"like = 'K*+'\nmass = 'm_Kstpp'", "did you mean 'm_Kstp'"},
        {"like = 'K*+'\nquarks = 'u sbar'", "cannot read the quarks"},
        {"like = 'K*+'\nline_shape = 'breit-wiegner'", "did you mean 'breit-wigner'"},
        {"like = 'K*+'\nwidth = -1", "positive widths"},
        {"like = 'K*+'\nmass = 1414", "they are in GeV"},
        {"like = 'K*+'\nmass = 0.5", "below threshold"},
        {"type = 'vector'\nquarks = 'u anti-s'\nmass = 1.4", "needs the key 'decay_constant'"},
    };
    for (const auto& one : cases) {
        EXPECT_THAT([&] { Calculation("bc-hadronic", {"B_c+ -> D0 (X -> K0 pi+)"}, "[particles.X]\n" + one.first); },
                    ThrowsMessage<InputError>(HasSubstr(one.second)))
            << one.first;
    }
}

TEST(Survey, HasEveryTwoBodyDecayThatIsCovered) {
    const study::Job survey = input::read_job("bc-survey", {}, models());
    const auto unordered = [](const Decay& decay) { return std::set{decay.first.front().name, decay.second.name}; };
    std::set<std::set<std::string>> listed, covered;
    for (const Decay& decay : dynamic_cast<const HadronicModel&>(*survey.model).physics().decays)
        listed.insert(unordered(decay));

    const std::vector<Particle> all = read_particles(survey.config);
    for (const Particle& one : all) {
        for (const Particle& other : all) {
            try {
                covered.insert(unordered(read_decay({"any", {}, "B_c+ -> " + one.name + " " + other.name}, all)));
            } catch (const InputError&) {
                continue;
            }
        }
    }
    EXPECT_EQ(listed, covered);
    EXPECT_EQ(listed.size(), survey.request.channels.size());
}

}  // namespace
}  // namespace pqscan::hadronic
