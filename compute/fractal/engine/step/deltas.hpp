// The rules of perturbation: how a term changes when z and c differ a little from the reference's.
#pragma once

#include "compute/fractal/engine/step/expression.hpp"

namespace triptych::fractal {

/// Derives terms for a pixel from a term v of z and c. In them, z and c stand for the reference's values, and
/// dz and dc for the pixel's differences from those. No rule subtracts two nearly equal large numbers.
class DeltaRules {
public:
    /// v(z + dz, c + dc) - v(z, c).
    Term delta(Term term) { return change_of(term).delta; }
    /// The delta less its linear part. Near a critical point the linear terms cancel, so only the precise
    /// orbit can give their sum.
    Term remainder(Term term) { return change_of(term).remainder; }
    /// v(z + dz, c + dc), with a small relative error where v is near 0.
    Term whole(Term term);
    /// v(z + dz, c + dc), for a reference that is much nearer to a pole than the pixel is.
    Term direct(Term term);

private:
    struct Change {
        Term delta;
        Term remainder;
    };

    Change change_of(Term term);
    Change derive(Term term);
    Change derive_angle(Term term);

    std::map<Term, Change> changes_;
    std::map<Term, Term> wholes_;
    std::map<Term, Term> directs_;
};

}  // namespace triptych::fractal
