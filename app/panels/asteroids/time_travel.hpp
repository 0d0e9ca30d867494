// Takes a run to a given time, forwards or backwards.
#pragma once

#include "app/session/player.hpp"
#include "compute/asteroids/model/body_names.hpp"

namespace triptych::asteroids {

/// Halts the player, gives it a `dt` whose steps end exactly at the goal, and afterwards gives it back the
/// one that it had. Both changes enter the journal, so pictures replay the journey.
class TimeTravel {
public:
    enum class Status : u8 { under_way, arrived, interrupted };

    /// `goal` is a time from step 0. The run first goes back to `from_step`, if that is given, which brings
    /// back the bodies that were removed since. Throws InputError if keyframes set `dt`.
    TimeTravel(Player& player, double goal, std::optional<u64> from_step = {});

    /// Call once a frame, until the journey is over. The user interrupts it by pausing, playing, seeking or
    /// changing `dt`.
    Status update(Player& player);
    /// Ends the journey where it is.
    void stop(Player& player);

    [[nodiscard]] double goal() const { return goal_; }
    [[nodiscard]] double fraction_done(const Player& player) const;

private:
    void set_out(Player& player);
    void restore_dt(Player& player);

    double goal_;
    yaml::SharedNode usual_dt_;
    std::shared_ptr<const BodyNames> run_;  // tells one load of the scene from the next
    std::optional<double> own_dt_;          // has a value from the halt on
    u64 first_step_ = 0;
    u64 last_step_ = 0;
};

}  // namespace triptych::asteroids
