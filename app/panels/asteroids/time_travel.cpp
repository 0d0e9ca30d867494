#include "app/panels/asteroids/time_travel.hpp"

#include <algorithm>

#include "compute/asteroids/sim/settings.hpp"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

/// Where any step is accurate, a journey takes about this many, so that it can be watched and stopped.
constexpr double steps_of_journey = 100;
constexpr double most_days_of_step = 50;

double longest_step(const Scene& scene, double span) {
    const double usual = fabs(scene.real("dt"));
    const bool follows_orbits = is_solar(scene) && !bodies_meet(scene) && !scene.find("box.min") &&
                                !scene.flag("gravity.mutual") &&
                                scene.choice<Method>("integrator.method") != Method::leapfrog;
    return follows_orbits ? std::max(usual, std::min(fabs(span) / steps_of_journey, most_days_of_step))
                          : usual;
}

}  // namespace

TimeTravel::TimeTravel(Player& player, double goal, std::optional<u64> from_step)
    : goal_(goal),
      usual_dt_(player.present().find("dt")),
      run_(snapshot_of(player.draw_context({})).body_names) {
    if (player.present().is_keyed("dt"))
        throw InputError(player.present().place_of("keyframes"),
                         "keyframes set dt, so go to a step, not to a date");
    from_step ? player.go_to(*from_step) : player.pause();
}

TimeTravel::Status TimeTravel::update(Player& player) {
    const bool is_off_course =
        own_dt_ && (player.target() != last_step_ || player.present().real("dt") != *own_dt_);
    if (player.is_playing() || is_off_course || snapshot_of(player.draw_context({})).body_names != run_) {
        if (own_dt_ && player.target() == last_step_ && !player.is_playing()) player.pause();
        restore_dt(player);
        return Status::interrupted;
    }
    if (!player.is_at_rest()) return Status::under_way;
    if (!own_dt_) set_out(player);
    if (player.shown_step() != last_step_) return Status::under_way;
    restore_dt(player);
    return Status::arrived;
}

void TimeTravel::set_out(Player& player) {
    const double span = goal_ - snapshot_of(player.draw_context({})).time;
    first_step_ = last_step_ = player.shown_step();
    own_dt_ = player.present().real("dt");
    if (fabs(span) <= std::max(1e-14 * fabs(goal_), min_magnitude)) return;
    const double steps = std::min(ceil(fabs(span) / longest_step(player.present(), span)), max_integer / 2);
    player.apply({"dt", yaml::number(span / steps)});
    own_dt_ = player.present().real("dt");
    last_step_ += static_cast<u64>(steps);
    player.go_to(last_step_);
}

void TimeTravel::stop(Player& player) {
    player.pause();
    restore_dt(player);
}

void TimeTravel::restore_dt(Player& player) {
    if (std::exchange(own_dt_, std::nullopt) == player.present().real("dt")) player.apply({"dt", usual_dt_});
}

double TimeTravel::fraction_done(const Player& player) const {
    if (last_step_ == first_step_ || player.shown_step() < first_step_) return 0;
    return static_cast<double>(player.shown_step() - first_step_) /
           static_cast<double>(last_step_ - first_step_);
}

}  // namespace triptych::asteroids
