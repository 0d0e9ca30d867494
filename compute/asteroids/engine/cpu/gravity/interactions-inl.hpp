// The arithmetic of the fast multipole method, with a target in each lane of a vector of floats.
//
// A potential is positive here, and its gradient is the acceleration. A local expansion holds its derivatives
// at a cell's centre, those of order n times the cell's radius to the n - 1. So all stay in range at any
// depth.
#if defined(TRIPTYCH_ASTEROIDS_INTERACTIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_ASTEROIDS_INTERACTIONS_INL
#undef TRIPTYCH_ASTEROIDS_INTERACTIONS_INL
#else
#define TRIPTYCH_ASTEROIDS_INTERACTIONS_INL
#endif

#include <hwy/highway.h>

#include "compute/asteroids/engine/cpu/gravity/multipole_walk.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE::multipoles {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, block_width> floats;
constexpr u32 width = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using FloatMask = hn::Mask<decltype(floats)>;
using LaneValues = std::array<float, width>;

HWY_INLINE Floats all(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE Floats load(const float* values) {
    return hn::LoadU(floats, values);
}

HWY_INLINE LaneValues values_of(Floats vector) {
    LaneValues values;
    hn::StoreU(vector, floats, values.data());
    return values;
}

HWY_INLINE Floats squared_length(const Floats* vector, Floats more) {
    return hn::MulAdd(vector[2], vector[2],
                      hn::MulAdd(vector[1], vector[1], hn::MulAdd(vector[0], vector[0], more)));
}

/// The processor's estimate, refined by Newton's method. ARM's has fewer digits.
HWY_INLINE Floats inverse_root(Floats squared) {
    Floats root = hn::ApproximateReciprocalSqrt(squared);
    for (int round = 0; round < (HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128 ? 1 : 2); ++round)
        root = root * hn::NegMulAdd(squared * root, all(0.5F) * root, all(1.5F));
    return root;
}

/// As `differentiate_polynomial`.
template <std::size_t Count>
HWY_INLINE void differentiate_in_lanes(const double* coefficients, Floats s, Floats* derivatives) {
    const Floats u = all(1) - s;
    for (std::size_t j = 0; j < Count; ++j) derivatives[j] = all(0);
    for (std::size_t term = EWALD_TERMS; term-- > 0;) {
        for (std::size_t j = Count - 1; j > 0; --j)
            derivatives[j] = hn::MulAdd(derivatives[j], u, derivatives[j - 1]);
        derivatives[0] = hn::MulAdd(derivatives[0], u, all(static_cast<float>(coefficients[term])));
    }
    float factor = 1;
    for (std::size_t j = 1; j < Count; ++j)
        derivatives[j] = derivatives[j] * all(factor *= -2 * static_cast<float>(j));
}

/// The same for Ewald's smooth part.
template <std::size_t Count>
HWY_INLINE void differentiate_smooth_part(const TreeLaws& laws, Floats s, Floats* derivatives) {
    if (!hn::AllTrue(floats, s < all(near_limit))) {
        differentiate_in_lanes<Count>(laws.table.smooth, s, derivatives);
        return;
    }
    for (std::size_t j = 0; j < Count; ++j) {
        derivatives[j] = all(j < near_terms ? laws.smooth_at_zero.back() : 0);
        for (std::size_t k = near_terms - 1; k > j; --k)
            derivatives[j] = hn::MulAdd(derivatives[j], s * all(0.5F / static_cast<float>(k - j)),
                                        all(laws.smooth_at_zero[k - 1]));
    }
}

/// As `differentiate_law`.
template <std::size_t Count>
HWY_INLINE Floats differentiate_law_in_lanes(u32 law, Floats q, const TreeLaws& laws, Floats* derivatives) {
    const Floats s = q * all(laws.inverse_cutoff * laws.inverse_cutoff);
    if (law == LAW_MEAN && hn::AllTrue(floats, s < all(1))) {
        differentiate_in_lanes<Count>(laws.table.mean, s, derivatives);
        return all(laws.inverse_cutoff);
    }
    if (law == LAW_MEAN) {  // rare: it takes bodies that are several periods apart
        std::array<LaneValues, Count> columns{};
        LaneValues inverses = values_of(q);
        for (u32 lane = 0; lane < width; ++lane) {
            std::array<double, Count> row{};
            inverses[lane] = static_cast<float>(
                differentiate_law(LAW_MEAN, inverses[lane], laws.cutoff, &laws.table, Count, row.data()));
            for (std::size_t j = 0; j < Count; ++j) columns[j][lane] = static_cast<float>(row[j]);
        }
        for (std::size_t j = 0; j < Count; ++j) derivatives[j] = load(columns[j].data());
        return load(inverses.data());
    }
    const Floats inverse = inverse_root(q);
    if (law == LAW_SCREENED) differentiate_smooth_part<Count>(laws, s, derivatives);
    Floats scale = q * inverse * all(laws.inverse_cutoff);
    float newton = 1;
    for (std::size_t j = 0; j < Count; ++j) {
        derivatives[j] =
            law == LAW_NEWTON
                ? all(newton)
                : hn::IfThenElseZero(s < all(1), hn::NegMulAdd(derivatives[j], scale, all(newton)));
        newton *= -1 - 2 * static_cast<float>(j);
        scale = scale * s;
    }
    return inverse;
}

/// Sets `partials` to all partial derivatives of a function of the squared length of `at`, from its
/// derivatives as `differentiate_law` gives them.
HWY_INLINE void differentiate_by_axes(const Floats* at, const Floats* derivatives, Floats* partials) {
    // Each round turns the partials of derivatives[j + 1] into those of derivatives[j].
    UNROLL_TERMS
    for (std::size_t order = 0; order <= expansion_order; ++order) {
        UNROLL_TERMS
        for (std::size_t k = terms_up_to(order) - 1; k > 0; --k) {
            const Term& term = term_table[k];
            const std::size_t power = term.powers[term.axis];
            partials[k] = at[term.axis] * partials[term.lower];
            if (power > 1)
                partials[k] =
                    hn::MulAdd(all(static_cast<float>(power - 1)), partials[term.second_lower], partials[k]);
        }
        partials[0] = derivatives[expansion_order - order];
    }
}

/// Adds a source cell's field to the first terms of the local expansions of those lanes that are `wanted`.
/// `offset` leads from the source to them, and `q` is its softened square.
template <std::size_t Count>
HWY_NOINLINE void add_multipole(Floats* HWY_RESTRICT locals, const TreeCell& source, const Floats* offset,
                                Floats q, Floats radius, FloatMask wanted, u32 law, const TreeLaws& laws) {
    Floats derivatives[expansion_order + 1];
    const Floats inverse =
        hn::IfThenElseZero(wanted, differentiate_law_in_lanes<expansion_order + 1>(
                                       law, hn::IfThenElseZero(wanted, q), laws, derivatives));
    const Floats direction[3] = {offset[0] * inverse, offset[1] * inverse, offset[2] * inverse};
    for (Floats& derivative : derivatives) derivative = hn::IfThenElseZero(wanted, derivative);
    Floats partials[local_terms];
    differentiate_by_axes(direction, derivatives, partials);
    if (law == LAW_MEAN) {
        UNROLL_TERMS
        for (std::size_t k = 1; k < local_terms; ++k) partials[k] = partials[k] * all(laws.is_in_mean[k]);
    }

    Floats source_scales[expansion_order] = {all(1), all(source.source_radius) * inverse};
    Floats target_scales[expansion_order + 1] = {inverse, inverse * inverse};
    for (std::size_t order = 2; order < expansion_order; ++order)
        source_scales[order] = source_scales[order - 1] * source_scales[1];
    for (std::size_t order = 2; order <= expansion_order; ++order)
        target_scales[order] = target_scales[order - 1] * (radius * inverse);
    Floats moments[moment_terms];
    UNROLL_TERMS
    for (std::size_t k = 4; k < moment_terms; ++k)
        moments[k] =
            all(source.moments[k]) * (source_scales[term_table[k].order] * all(1 / term_table[k].factorial));
    UNROLL_TERMS
    for (std::size_t n = 0; n < Count; ++n) {
        Floats sum = all(source.mass) * partials[n];
        const std::size_t end = n == 0 ? moment_terms : term_table[n].partners;
        UNROLL_TERMS
        for (std::size_t k = 4; k < end; ++k)
            sum = hn::MulAdd(moments[k], partials[term_table[n].times[k]], sum);
        locals[n] = hn::MulAdd(sum, target_scales[term_table[n].order], locals[n]);
    }
}

/// The first terms at a point, over their factorials.
template <std::size_t Count>
HWY_INLINE void fill_monomials(const Floats* at, Floats* monomials) {
    monomials[0] = all(1);
    UNROLL_TERMS
    for (std::size_t k = 1; k < Count; ++k)
        monomials[k] =
            monomials[term_table[k].lower] * (at[term_table[k].axis] * all(inverse_power(term_table[k])));
}

/// Sets `shifted` to the first terms of a local expansion at `offset` from its cell's centre. Those of the
/// second order and higher are still scaled by that cell's radius.
template <std::size_t Count>
HWY_INLINE void shift_locals(const Locals& locals, float radius, const Floats* offset, Floats* shifted) {
    const Floats inverse = all(inverse_or_zero(radius));
    const Floats scaled[3] = {offset[0] * inverse, offset[1] * inverse, offset[2] * inverse};
    Floats monomials[local_terms];
    fill_monomials<local_terms>(scaled, monomials);
    UNROLL_TERMS
    for (std::size_t n = 0; n < Count; ++n) {
        Floats sum = all(0);
        const std::size_t end = term_table[n].partners;
        UNROLL_TERMS
        for (std::size_t k = 1; k < end; ++k)
            sum = hn::MulAdd(all(locals[term_table[n].times[k]]), monomials[k], sum);
        shifted[n] = hn::MulAdd(sum, all(n == 0 ? radius : 1), all(locals[n]));
    }
}

/// The potential and the acceleration of bodies, in the order of a local expansion.
struct Field {
    Floats of[4];
};

/// Sets `gradient` to that of the homogeneous polynomial of an order that has these coefficients, and returns
/// the polynomial times its order. `monomials` are over their factorials.
template <std::size_t Order>
HWY_INLINE Floats evaluate_form(const float* coefficients, const Floats* monomials, Floats* gradient) {
    constexpr std::size_t first = terms_up_to(Order - 2);
    constexpr std::size_t end = terms_up_to(Order - 1);
    UNROLL_TERMS
    for (std::size_t axis = 0; axis < 3; ++axis) {
        gradient[axis] = all(coefficients[term_table[first].times[axis + 1]]) * monomials[first];
        UNROLL_TERMS
        for (std::size_t k = first + 1; k < end; ++k)
            gradient[axis] =
                hn::MulAdd(all(coefficients[term_table[k].times[axis + 1]]), monomials[k], gradient[axis]);
    }
    return hn::MulAdd(gradient[2], monomials[3],
                      hn::MulAdd(gradient[1], monomials[2], gradient[0] * monomials[1]));
}

/// As `add_multipole`, at points. By Hobson's formula it needs only the moments' polynomials and their
/// Laplacians, which takes less than half the time. The law must be the same on all axes.
template <u32 Law>
HWY_INLINE void add_multipole_at_points(Field& field, const TreeCell& source, const Floats* offset, Floats q,
                                        const TreeLaws& laws) {
    Floats f[expansion_order + 1];
    const Floats inverse = differentiate_law_in_lanes<expansion_order + 1>(Law, q, laws, f);
    const Floats direction[3] = {offset[0] * inverse, offset[1] * inverse, offset[2] * inverse};
    Floats monomials[terms_up_to(3)];
    fill_monomials<terms_up_to(3)>(direction, monomials);
    const Floats ratio = all(source.source_radius) * inverse;
    const Floats square = ratio * ratio;
    const Floats cube = square * ratio;
    const Floats fourth = square * square;

    Floats gradients[4][3];
    const Floats quadrupole = evaluate_form<2>(source.moments.data(), monomials, gradients[0]);
    const Floats octupole = evaluate_form<3>(source.moments.data(), monomials, gradients[1]);
    const Floats hexadecapole = evaluate_form<4>(source.moments.data(), monomials, gradients[2]);
    const Floats second_trace = evaluate_form<2>(source.traces.data(), monomials, gradients[3]);
    Floats first_trace = all(0);
    for (std::size_t axis = 0; axis < 3; ++axis)
        first_trace = hn::MulAdd(all(source.traces[axis + 1]), direction[axis], first_trace);

    // What multiplies each derivative of the law in the potential.
    const Floats weights[expansion_order] = {
        all(source.mass), square * all(0.5F * source.traces[0]),
        all(0.5F) * hn::MulAdd(square, quadrupole,
                               hn::MulAdd(cube, first_trace, fourth * all(0.25F * source.traces.back()))),
        hn::MulAdd(cube * all(1.0F / 3), octupole, fourth * all(0.25F) * second_trace),
        fourth * all(0.25F) * hexadecapole};
    Floats potential = all(0);
    Floats radial = all(0);
    for (std::size_t j = 0; j < expansion_order; ++j) {
        potential = hn::MulAdd(weights[j], f[j], potential);
        radial = hn::MulAdd(weights[j], f[j + 1], radial);
    }
    field.of[0] = hn::MulAdd(potential, inverse, field.of[0]);
    const Floats factors[4] = {square * f[2], cube * f[3], fourth * f[4], all(0.5F) * fourth * f[3]};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        Floats sum =
            hn::MulAdd(radial, direction[axis], all(0.5F) * cube * f[2] * all(source.traces[axis + 1]));
        for (std::size_t i = 0; i < 4; ++i) sum = hn::MulAdd(factors[i], gradients[i][axis], sum);
        field.of[axis + 1] = hn::MulAdd(sum, inverse * inverse, field.of[axis + 1]);
    }
}

/// Adds the field of a leaf's bodies at points that touch none of them. `at` is from the leaf's centre.
HWY_INLINE void add_distant_bodies(Field& sums, const Floats* at, const TreeCell& leaf,
                                   const CellTree::Columns& columns, float softening_squared) {
    Field field{{sums.of[0], sums.of[1], sums.of[2], sums.of[3]}};
    for (std::size_t i = leaf.first; i < leaf.first + leaf.count; ++i) {
        Floats towards[3];
        for (std::size_t axis = 0; axis < 3; ++axis)
            towards[axis] = all(columns.position[axis][i]) - at[axis];
        const Floats inverse = inverse_root(squared_length(towards, all(softening_squared)));
        const Floats potential = all(columns.mass[i]) * inverse;
        const Floats factor = potential * (inverse * inverse);
        field.of[0] = field.of[0] + potential;
        for (std::size_t axis = 0; axis < 3; ++axis)
            field.of[axis + 1] = hn::MulAdd(towards[axis], factor, field.of[axis + 1]);
    }
    for (std::size_t i = 0; i < 4; ++i) sums.of[i] = field.of[i];
}

/// The same for bodies that may overlap, as `add_source_gravity`. `own` has the number of each lane's body in
/// the leaf, if it is there. Returns the least squared distances.
HWY_INLINE Floats add_near_bodies(Field& field, const Floats* at, Floats radius, Floats own,
                                  const TreeCell& leaf, const CellTree::Columns& columns,
                                  float softening_squared) {
    Floats least = all(1e38F);
    for (std::size_t i = leaf.first; i < leaf.first + leaf.count; ++i, own = own - all(1)) {
        if (columns.mass[i] == 0) continue;
        Floats towards[3];
        for (std::size_t axis = 0; axis < 3; ++axis)
            towards[axis] = all(columns.position[axis][i]) - at[axis];
        const FloatMask is_itself = own == all(0);
        const Floats squared = hn::IfThenElse(is_itself, all(1e30F), squared_length(towards, all(0)));
        const Floats radii = radius + all(columns.radius[i]);
        const Floats softened = squared + all(softening_squared);
        const Floats inverse = hn::IfThenZeroElse(is_itself, inverse_root(hn::Max(softened, radii * radii)));
        const Floats potential = all(columns.mass[i]) * inverse;
        const Floats factor = potential * (inverse * inverse);
        least = hn::Min(least, squared);
        field.of[0] = hn::MulAdd(
            potential, hn::NegMulAdd(softened * (inverse * inverse), all(0.5F), all(1.5F)), field.of[0]);
        for (std::size_t axis = 0; axis < 3; ++axis)
            field.of[axis + 1] = hn::MulAdd(towards[axis], factor, field.of[axis + 1]);
    }
    return least;
}

/// Adds what Ewald's split adds to Newton's law at `offset` from a mass: either its mean field, or minus its
/// smooth part.
HWY_INLINE void add_smooth_field(Field& field, const Floats* offset, float mass, u32 law,
                                 const TreeLaws& laws) {
    const Floats q = squared_length(offset, all(laws.softening_squared));
    Floats derivatives[2];
    Floats inverse = all(laws.inverse_cutoff);
    if (law == LAW_MEAN) {
        inverse = differentiate_law_in_lanes<2>(LAW_MEAN, q, laws, derivatives);
    } else {
        const Floats s = q * inverse * inverse;
        const FloatMask is_inside = s < all(1);
        differentiate_smooth_part<2>(laws, s, derivatives);
        inverse = hn::IfThenElse(is_inside, inverse, inverse_root(q));
        derivatives[0] = hn::IfThenElse(is_inside, hn::Neg(derivatives[0]), all(-1));
        derivatives[1] = hn::IfThenElse(is_inside, hn::Neg(derivatives[1]), all(1));
    }
    const Floats strength = all(mass) * inverse;
    field.of[0] = hn::MulAdd(strength, derivatives[0], field.of[0]);
    for (std::size_t axis = 0; axis < 3; ++axis)
        field.of[axis + 1] =
            hn::MulAdd(offset[axis] * inverse, strength * inverse * derivatives[1], field.of[axis + 1]);
}

}  // namespace triptych::asteroids::HWY_NAMESPACE::multipoles
HWY_AFTER_NAMESPACE();

#endif
