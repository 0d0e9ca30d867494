#include "compute/circuit/sim/editing/editor.hpp"

#include <fmt/core.h>

#include <utility>

namespace triptych::circuit {

Editor::Editor(std::shared_ptr<const Circuit> base, std::vector<CircuitEdit> given)
    : base_(std::move(base)), edits_(std::move(given)) {}

std::shared_ptr<const Circuit> Editor::circuit(u64 step) const {
    const std::size_t count = edits_by(edits_, step);
    if (count == 0) return base_;
    if (cache_.contains(count)) return cache_.at(count);
    const auto later = cache_.upper_bound(count);
    const std::size_t done = later != cache_.begin() ? std::prev(later)->first : 0;
    Circuit circuit = done != 0 ? *cache_.at(done) : *base_;
    for (std::size_t i = done; i < count; ++i) edits_[i].change->at_start().apply_to(circuit);
    if (cache_.size() > 2) cache_.erase(cache_.begin());
    return cache_[count] = std::make_shared<const Circuit>(std::move(circuit));
}

yaml::SharedNode Editor::node() const {
    std::vector<yaml::SharedNode> items(edits_.size());
    std::ranges::transform(edits_, items.begin(), &CircuitEdit::node);
    return items.empty() ? nullptr : yaml::list(std::move(items));
}

std::size_t Editor::commit(Change change, bool continues) {
    const SourceLocation place("the edit");
    check_size(change.grown(circuit()->space.box()), place);
    if (change.rule_set && change.rule_set->rules.size() > max_rules)
        throw InputError(place, fmt::format("more rules than the limit of {}", max_rules));
    if (change.events && change.events->size() > max_events)
        throw InputError(place, fmt::format("more events than the limit of {}", max_events));

    std::size_t kept = edits_by(edits_, change.step);
    std::vector<CircuitEdit> tail;
    std::size_t overruled = 0;
    for (const CircuitEdit& later : std::span(edits_).subspan(kept)) {
        const bool is_overruled =
            (change.rule_set && later.change->rule_set) || (change.events && later.change->events);
        overruled += static_cast<std::size_t>(is_overruled);
        if (!is_overruled) {
            tail.push_back(later);
            continue;
        }
        Change rest = *later.change;
        if (change.rule_set) rest.rule_set.reset();
        if (change.events) rest.events.reset();
        if (!rest.cells.empty() || rest.rule_set || rest.events) tail.emplace_back(std::move(rest));
    }
    continues = continues && can_undo() && !can_redo() && kept > undo_stack_.back().kept;
    if (continues) {
        const Change& last = *edits_[kept - 1].change;
        const bool is_overwritten = last.step == change.step && last.cells.empty() &&
                                    (!last.rule_set || change.rule_set) && (!last.events || change.events) &&
                                    last.grown(base_->space.box()) == change.grown(base_->space.box());
        if (is_overwritten) --kept;
    }
    tail.emplace(tail.begin(), std::move(change));
    Revision back = revise({kept, std::move(tail), ++versions_});
    if (!continues) undo_stack_.push_back(std::move(back));
    redo_stack_.clear();
    return overruled;
}

Editor::Revision Editor::revise(Revision revision) {
    const auto tail = edits_.begin() + static_cast<std::ptrdiff_t>(revision.kept);
    Revision back{revision.kept, {tail, edits_.end()}, std::exchange(version_, revision.version)};
    edits_.erase(tail, edits_.end());
    std::ranges::move(revision.tail, std::back_inserter(edits_));
    cache_.erase(cache_.upper_bound(revision.kept), cache_.end());
    return back;
}

u64 Editor::undo() {
    redo_stack_.push_back(revise(std::move(undo_stack_.back())));
    undo_stack_.pop_back();
    return redo_stack_.back().tail.front().change->step;
}

u64 Editor::redo() {
    undo_stack_.push_back(revise(std::move(redo_stack_.back())));
    redo_stack_.pop_back();
    return edits_[undo_stack_.back().kept].change->step;
}

void Editor::move_to_start() {
    const auto move = [](std::vector<CircuitEdit>& edits) {
        for (CircuitEdit& edit : edits) {
            if (edit.change->step != 0) edit = CircuitEdit(edit.change->at_start());
        }
    };
    move(edits_);
    for (Revision& revision : undo_stack_) move(revision.tail);
    for (Revision& revision : redo_stack_) move(revision.tail);
}

}  // namespace triptych::circuit
