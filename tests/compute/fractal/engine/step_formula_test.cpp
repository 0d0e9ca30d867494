#include "compute/fractal/engine/step/step_formula.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <set>

#include "compute/fractal/engine/step/julia.hpp"
#include "compute/fractal/engine/step/step_search.hpp"
#include "compute/language/executable.hpp"
#include "tests/compute/fractal/reference.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/dice.hpp"

namespace triptych::fractal {
namespace {

/// The language's complex numbers and functions in MPFR, at the precision of the first operand.
namespace exact {

struct Number {
    BigReal re;
    BigReal im;
};

template <auto function, typename... More>
BigReal of(const BigReal& x, const More&... more) {
    BigReal result = x;
    function(result.raw(), x.raw(), more.raw()..., MPFR_RNDN);
    return result;
}

BigReal operator+(const BigReal& a, const BigReal& b) {
    return of<mpfr_add>(a, b);
}
BigReal operator-(const BigReal& a, const BigReal& b) {
    return of<mpfr_sub>(a, b);
}
BigReal operator*(const BigReal& a, const BigReal& b) {
    return of<mpfr_mul>(a, b);
}
BigReal operator/(const BigReal& a, const BigReal& b) {
    return of<mpfr_div>(a, b);
}
BigReal abs(const BigReal& x) {
    return of<mpfr_abs>(x);
}
BigReal min(const BigReal& a, const BigReal& b) {
    return of<mpfr_min>(a, b);
}
BigReal max(const BigReal& a, const BigReal& b) {
    return of<mpfr_max>(a, b);
}
BigReal norm(const Number& z) {
    return z.re * z.re + z.im * z.im;
}
BigReal abs(const Number& z) {
    return of<mpfr_sqrt>(norm(z));
}
Number complex(const BigReal& re, const BigReal& im) {
    return {re, im};
}
Number conj(const Number& z) {
    return {z.re, z.im.times(-1)};
}
Number operator+(const Number& a, const Number& b) {
    return {a.re + b.re, a.im + b.im};
}
Number operator+(const Number& a, std::complex<double> b) {
    return a + Number{{b.real(), 53}, {b.imag(), 53}};
}
Number operator-(const Number& a, const Number& b) {
    return {a.re - b.re, a.im - b.im};
}
Number operator-(const Number& a, double b) {
    return a + -b;
}
Number operator*(double a, const Number& b) {
    return {b.re.times(a), b.im.times(a)};
}
Number operator*(const Number& a, const BigReal& b) {
    return {a.re * b, a.im * b};
}
Number operator*(const Number& a, const Number& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
Number operator/(const Number& a, const Number& b) {
    return {(a * conj(b)).re / norm(b), (a * conj(b)).im / norm(b)};
}
Number exp(const Number& z) {
    return Number{of<mpfr_cos>(z.im), of<mpfr_sin>(z.im)} * of<mpfr_exp>(z.re);
}
Number log(const Number& z) {
    return {of<mpfr_log>(abs(z)), of<mpfr_atan2>(z.im, z.re)};
}
Number sqrt(const Number& z) {
    return norm(z).is_positive() ? exp(0.5 * log(z)) : z;
}
Number sin(const Number& z) {
    return {of<mpfr_sin>(z.re) * of<mpfr_cosh>(z.im), of<mpfr_cos>(z.re) * of<mpfr_sinh>(z.im)};
}
Number cos(const Number& z) {
    return conj({of<mpfr_cos>(z.re) * of<mpfr_cosh>(z.im), of<mpfr_sin>(z.re) * of<mpfr_sinh>(z.im)});
}
std::complex<double> complex(double re, double im) {
    return {re, im};
}

/// An expression in the kernel language, and the same in C++.
struct Part {
    std::string text;
    std::function<Number(const Number& z, const Number& c)> value;
};

#define STEP_PART(...)                                                                                     \
    Part {                                                                                                 \
        #__VA_ARGS__,                                                                                      \
            []([[maybe_unused]] const Number& z, [[maybe_unused]] const Number& c) { return __VA_ARGS__; } \
    }

/// Each is about as large as z.
std::vector<Part> factors() {
    return {STEP_PART(conj(z)),
            STEP_PART(sin(z)),
            STEP_PART(complex(abs(z.re), abs(z.im))),
            STEP_PART(z / (0.25 * z + 1.0)),
            STEP_PART(complex(max(z.re, z.im), min(z.re, z.im))),
            STEP_PART(exp(z) - 1.0),
            STEP_PART(z * z + 0.75 * z),
            STEP_PART(z * sqrt(z)),
            STEP_PART(z + 0.25 * c * z),
            STEP_PART(2.0 * log(0.5 * z + 1.0)),
            STEP_PART(z * abs(z)),
            STEP_PART(z * cos(0.5 * z))};
}

Part square() {
    return STEP_PART(z * z + c);
}
Part ship() {
    return STEP_PART(complex(z.re * z.re - z.im * z.im, abs((z * z).im)) + c);
}
/// The Julia set of i, moved so that its critical point is 1.
Part dendrite() {
    return STEP_PART(z * z - 2.0 * z + complex(2.0, 1.0));
}
/// Its Julia set is the segment from -2 to 2, with the critical points -1 and 1.
Part chebyshev() {
    return STEP_PART(z * z * z - 3.0 * z);
}
Part newton() {
    return STEP_PART(z - (z * z * z - 1.0) / (3.0 * z * z));
}

Part step_with(const Part& first, const Part& second, double weight) {
    return {fmt::format("z * ({}) + {}f64 * ({}) + c", first.text, weight, second.text),
            [=](const Number& z, const Number& c) {
                return z * first.value(z, c) + weight * second.value(z, c) + c;
            }};
}

struct Formula {
    std::vector<Part> steps;
    bool starts_at_c = false;
    bool converges = false;

    [[nodiscard]] std::string text() const {
        std::string text = starts_at_c ? "fn start(c: complex) -> complex { c }\n" : "";
        if (converges)
            text += "fn escaped(z: complex, previous: complex) -> bool { norm(z - previous) < 1e-12 }\n";
        for (std::size_t i = 0; i < steps.size(); ++i)
            text += fmt::format("fn step{}(z: complex, c: complex) -> complex {{ {} }}\n",
                                i == 0 ? "" : std::to_string(i + 1), steps[i].text);
        return text;
    }

    /// The count at which |z|^2 passes `bound`, and log |z| there, of a point that is given in pixels.
    [[nodiscard]] std::pair<u64, double> escape(const Picture& picture, double column, double row, u64 limit,
                                                double bound) const {
        const Location& view = picture.location;
        const long bits = 128 + (starts_at_c ? 2 : 1) * static_cast<long>(std::max(0.0, -view.span_log2()));
        const double u = (column + 0.5 - picture.width / 2.0) / picture.height;
        const double v = (picture.height / 2.0 - row - 0.5) / picture.height;
        const Number c{view.re.plus(view.span.times(view.skew[0] * u + view.skew[1] * v), bits),
                       view.im.plus(view.span.times(view.skew[2] * u + view.skew[3] * v), bits)};
        Number z = starts_at_c ? c : 0.0 * c;
        Number previous = z + 1.0;
        u64 count = 0;
        for (; count < limit; ++count) {
            if (converges ? norm(z - previous).to_double() < 1e-12 : mpfr_cmp_d(norm(z).raw(), bound) > 0)
                break;
            previous = std::exchange(z, steps[count % steps.size()].value(z, c));
        }
        return {count, of<mpfr_log>(abs(z)).to_double()};
    }
};

}  // namespace exact

std::shared_ptr<const StepFormula> derived_from(const std::string& text) {
    const Formula formula({text, SourceLocation("a.kernel")});
    return std::make_shared<StepFormula>(formula, formula.params(nullptr, {}), language::default_loop_limit);
}

std::vector<Measure> measures_of(DeepZoom& zoom, const Picture& picture, u64 limit) {
    std::vector<Measure> measures(std::size_t{picture.width} * picture.height);
    zoom.fetch_rows(*zoom.prepare(picture, limit, PixelResult::measures, never_cancels), 0,
                    std::span(measures));
    return measures;
}

/// Compares some pixels that a tiny nudge does not change, and returns how many different counts they had.
std::size_t expect_direct_iteration(DeepZoom& zoom, const exact::Formula& formula, const Picture& picture,
                                    u64 limit) {
    SCOPED_TRACE(formula.text() + "at a span of " + picture.location.span.to_text(3));
    const std::vector<u64> counts = counts_of(zoom, picture, limit);
    const std::vector<Measure> measures =
        formula.converges ? std::vector<Measure>() : measures_of(zoom, picture, limit);
    std::set<u64> seen;
    for (u32 pixel = 3, measured = 0; pixel < counts.size(); pixel += 23) {
        const u32 row = pixel / picture.width;
        const auto escape = [&](double right, double down, double bound) {
            return formula.escape(picture, pixel % picture.width + right, row + down, limit, bound);
        };
        const u64 count = escape(0, 0, 4).first;
        if (count != counts[pixel] && count != escape(1e-5, 1e-5, 4).first) continue;
        EXPECT_EQ(counts[pixel], count) << "pixel " << pixel;
        seen.insert(count);
        if (measures.empty() || measures[pixel].distance < 0.01 || measured++ >= 2) continue;
        constexpr double nudge = 1e-7;
        const auto [smooth_count, size] = escape(0, 0, 65'536);
        const double slope =
            std::hypot(escape(nudge, 0, 65'536).second - size, escape(0, nudge, 65'536).second - size) /
            nudge;
        EXPECT_EQ(measures[pixel].count, smooth_count) << "pixel " << pixel;
        EXPECT_NEAR(measures[pixel].distance * slope / size, 1, 0.01) << "pixel " << pixel;
    }
    return seen.size();
}

/// Zooms in on the set's edge, by random choices among the pixels that are next to it.
Location dive(DeepZoom& zoom, test::Dice& dice, Location view, double last_log2, u64 limit) {
    constexpr u32 side = 16;
    while (view.span_log2() > last_log2) {
        const std::vector<Measure> measures = measures_of(zoom, {view, side, side}, limit);
        std::vector<u32> near;
        for (u32 pixel = 0; pixel < measures.size(); ++pixel) {
            if (measures[pixel].count != NO_COUNT && measures[pixel].distance < 0.4) near.push_back(pixel);
        }
        if (near.empty()) break;
        std::ranges::sort(near, {}, [&](u32 pixel) { return std::pair(measures[pixel].count, pixel); });
        const u32 pixel = near[dice.below(1 + near.size() / 2)];
        const u32 row = pixel / side;
        view = view.panned((pixel % side + 0.5) / side - 0.5, 0.5 - (row + 0.5) / side).zoomed(1.0 / 8, 0, 0);
    }
    return view;
}

TEST(StepFormulas, RandomOnesMatchDirectIteration) {
    constexpr u64 limit = 1500;
    const std::vector<exact::Part> factors = exact::factors();
    CpuDevice device(1);
    DeepZoom zoom(device);
    u64 deep_and_varied = 0;
    const u64 seeds = test::seeds(factors.size());
    for (u64 seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        test::Dice dice(seed);
        const exact::Part& other = factors[std::size_t{2} * dice.below(factors.size() / 2)];
        exact::Formula formula{
            {step_with(factors[seed % factors.size()], other, dice.one_of({0.0, 0.0, 0.1}))}};
        if (dice.chance(0.3)) formula.steps.push_back(dice.chance(0.5) ? exact::square() : exact::ship());
        const std::shared_ptr<const StepFormula> derived = derived_from(formula.text());
        ASSERT_EQ(derived->obstacle(), "");
        zoom.set_formula(derived);
        Location view = location_of("0.01", "0.02", "3");
        if (dice.chance(0.5)) view.skew = {1.25, dice.between(-1, 1), dice.between(-0.5, 0.5), 1};
        expect_direct_iteration(zoom, formula, {view.zoomed(0.5, 0, 0), 16, 8}, 60);
        view = dive(zoom, dice, view, -70, limit);
        const std::size_t counts = expect_direct_iteration(zoom, formula, {view, 16, 12}, limit);
        deep_and_varied += view.span_log2() < -60 && counts > 2 ? 1 : 0;
    }
    EXPECT_GT(deep_and_varied, seeds / 3);
}

using StepFormulaOnDevice = test::DoubleDeviceTest;
ON_EVERY_DEVICE(StepFormulaOnDevice);

// The pixels are nearer to the critical point than the reference is, and their deltas then pass 1e-308.
TEST_P(StepFormulaOnDevice, ResolvesAJuliaSetAtACriticalPointThatIsNotZero) {
    const exact::Formula formula{{exact::dendrite()}, true};
    DeepZoom zoom(*device_);
    zoom.set_formula(derived_from(formula.text()));
    for (const char* span : {"1e-20", "1e-200"})
        EXPECT_GT(expect_direct_iteration(zoom, formula,
                                          {location_of("1", "0", span).panned(0.3, 0.2), 16, 12}, 3000),
                  2U);
}

TEST(StepFormulas, RebaseToEachCriticalPointAndPassPoles) {
    CpuDevice device(1);
    DeepZoom zoom(device);
    const exact::Formula newton{{exact::newton()}, true, true};
    for (const auto& [formula, view] :
         {std::pair(exact::Formula{{exact::chebyshev()}, true},
                    location_of("1", "0", "1e-40").panned(0.1, 0.2)),
          {exact::Formula{{exact::chebyshev()}, true}, location_of("-1", "0", "1e-40").panned(0.1, 0.2)},
          {newton, location_of("0", "0", "1e-20")},
          {newton, location_of("0", "0", "3")},
          {exact::Formula{{exact::ship(), exact::square()}},
           location_of("-2", "0", "1e-350").panned(0.3, 0.1)}}) {
        zoom.set_formula(derived_from(formula.text()));
        EXPECT_GT(expect_direct_iteration(zoom, formula, {view, 16, 12}, 3000), 1U);
    }
}

TEST(StepFormulas, FindTheInteriorLongBeforeAHugeLimit) {
    constexpr u64 limit = u64{1} << 40;
    CpuDevice device(1);
    DeepZoom zoom(device);
    zoom.set_formula(derived_from(mandelbrot_step));
    for (const char* span : {"0.02", "1e-30"})
        EXPECT_EQ(counts_of(zoom, {location_of("-0.12", "0.75", span), 8, 8}, limit),
                  std::vector<u64>(64, limit));
}

TEST(StepFormulas, FindMinibrotsAndTheirSkew) {
    const Location around = location_of("0", "1", "1e-30");
    const Minibrot found =
        find_step_minibrot(*derived_from(mandelbrot_step), around, 10'000, never_cancels).value();
    const Minibrot wanted = find_minibrot(found.location, 10'000, never_cancels).value();
    EXPECT_EQ(found.period, wanted.period);
    EXPECT_LT(found.location.distance_to(wanted.location), 1e-9);
    EXPECT_NEAR(found.location.span_log2(), wanted.location.span_log2(), 1e-6);
    EXPECT_EQ(found.location.skew, no_skew);

    // This is the Mandelbrot set, squeezed by 4 along the real axis.
    const auto squeezed = derived_from("fn step(z: complex, c: complex) { z * z + complex(4 * c.re, c.im) }");
    for (const Location& round :
         {find_step_minibrot(*squeezed, around, 10'000, never_cancels).value().location,
          unskewed(*squeezed, around, 1000, never_cancels).value()})
        EXPECT_THAT(round.skew, testing::Pointwise(testing::DoubleNear(1e-9), Skew{0.5, 0, 0, 2}));
}

TEST(StepFormulas, HaveJuliaSets) {
    CpuDevice device(1);
    DeepZoom zoom(device);
    zoom.set_formula(derived_from(julia_formula(
        derived_from("fn step(z: complex, c: complex) { z * z - 2 * z + c }")->formula(), {2, 1})));
    EXPECT_GT(
        expect_direct_iteration(zoom, {{exact::dendrite()}, true}, {location_of("1", "0", "2"), 16, 12}, 100),
        2U);
}

TEST(StepFormulas, MayHaveHelpersLoopsAndBranchesOnParameters) {
    CpuDevice device(1);
    DeepZoom zoom(device);
    const Picture picture{location_of("0", "1", "1e-30"), 16, 12};
    const std::vector<u64> built_in = counts_of(zoom, picture, 1000);
    zoom.set_formula(
        derived_from("struct Params { power: u32 = 2, x: f64 = 0.5 }\nfn norm(a: complex, b: complex) -> "
                     "complex { a * b }\n"
                     "fn step(z: complex, c: complex, p: Params) -> complex {\n let all = [z; 4];\n"
                     " for i in 1..p.power { all[i] = all[i - 1].norm(z); }\n if exp(p.x) < 1 { return c; }\n"
                     " all[p.power - 1] + max(p.x, 0.25) * 2 * c\n}"));
    EXPECT_EQ(counts_of(zoom, picture, 1000), built_in);
}

TEST(StepFormulas, NameTheLineThatCannotBePerturbedAndStillRun) {
    const std::shared_ptr<const StepFormula> formula = derived_from(
        "fn step(z: complex, c: complex) -> complex {\n let w = z * z;\n if w.re > 9 { c } else { w + c "
        "}\n}");
    EXPECT_THAT(formula->obstacle(), testing::StartsWith("a.kernel:3: a comparison"));
    CpuDevice device(1);
    DeepZoom zoom(device);
    const Picture picture{location_of("-0.5", "0", "3"), 16, 12};
    const std::vector<u64> built_in = counts_of(zoom, picture, 50);
    zoom.set_formula(formula);
    EXPECT_EQ(counts_of(zoom, picture, 50), built_in);
}

}  // namespace
}  // namespace triptych::fractal
