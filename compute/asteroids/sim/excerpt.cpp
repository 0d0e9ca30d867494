#include "compute/asteroids/sim/excerpt.hpp"

#include <algorithm>

namespace triptych::asteroids {
namespace {

/// Above this many, one pass over the field is quicker than asking for each body.
constexpr std::size_t most_single_reads = 64;

}  // namespace

Excerpt::Excerpt(Scene scene, Stepper& stepper, std::vector<u32> chosen)
    : scene_(std::move(scene)), step_(stepper.state().step), time_(stepper.state().time()) {
    Engine& engine = stepper.engine();
    const u32 first_source = std::min(stepper.state().first_source, engine.count());
    std::ranges::sort(chosen);
    const auto is_chosen = [&](u32 id) { return std::ranges::binary_search(chosen, id); };
    const auto take = [&](u32 id, const Reading& reading) {
        ids_.push_back(id);
        readings_.push_back(reading);
    };
    if (chosen.size() > most_single_reads) {
        engine.for_each([&](u32 id, const Reading& reading) {
            if (id < first_source && is_chosen(id)) take(id, reading);
        });
    } else {
        for (const u32 id : chosen) {
            if (id < first_source && (ids_.empty() || ids_.back() != id))
                take(id, engine.read({id, 1, 1})[0]);
        }
    }
    FieldFacts& facts = state_.facts = stepper.state().facts;
    state_.extras.shear_shift = engine.shear_shift();
    state_.units = stepper.state().units;
    if (first_source < engine.count()) {
        state_.first_source = static_cast<u32>(ids_.size());
        u32 id = first_source;
        for (const Reading& reading : engine.read({first_source, engine.count() - first_source, 1})) {
            if (reading.body.mass != massless || is_chosen(id) ||
                id - facts.first_planet < facts.named_planets)
                take(id, reading);
            ++id;
        }
    }
    facts.bodies = static_cast<u32>(ids_.size());
    if (facts.named_planets != 0) facts.first_planet = index_of(facts.first_planet);
    if (const std::optional<Orbits>& orbits = stepper.physics().orbits; orbits && orbits->forces.yarkovsky) {
        const std::vector<float>& all = *orbits->forces.yarkovsky;
        auto own = std::make_shared<std::vector<float>>();
        for (const u32 id : ids_) own->push_back(id < all.size() ? all[id] : 0);
        facts.yarkovsky = std::move(own);
    }
    state_.planned_from = {Body{{}, 1, {}, 1}};  // its bodies do not collide, so any grid will do
    state_.planned_count = 1;
    scene_.set("launches", nullptr);
    scene_.set("grid", nullptr);
}

u32 Excerpt::index_of(u32 id) const {
    return static_cast<u32>(std::ranges::lower_bound(ids_, id) - ids_.begin());
}

Stepper Excerpt::start(Device& device, std::span<const Edit> edits, std::stop_token stop) const {
    Scene scene = scene_;
    for (const Edit& edit : edits) scene.set(edit.key, edit.value);
    std::vector<Body> bodies;
    bodies.reserve(readings_.size());
    for (const Reading& reading : readings_) bodies.push_back(reading.body);
    return {scene, device, std::move(bodies), state_, std::move(stop)};
}

std::future<Excerpt> ExcerptOrders::place(Chooser choose) {
    const std::scoped_lock lock(mutex_);
    choose_ = std::move(choose);
    promise_ = {};
    return promise_.get_future();
}

void ExcerptOrders::serve(const Scene& scene, Stepper& stepper) {
    std::unique_lock lock(mutex_);
    if (!choose_) return;
    const Chooser choose = std::exchange(choose_, nullptr);
    std::promise<Excerpt> promise = std::move(promise_);
    lock.unlock();
    promise.set_value({scene, stepper, choose(stepper.engine())});
}

}  // namespace triptych::asteroids
