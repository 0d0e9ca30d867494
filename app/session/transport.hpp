// Play, pause and seek: the state machine of a Player. It computes nothing, and only says where the run
// should go.
#pragma once

#include <any>
#include <cstdint>
#include <memory>

namespace triptych {

/// The step that a run has reached, the step that the user wants, and what happens on the way.
///
/// | From                     | Event                         | To              |
/// |--------------------------|-------------------------------|-----------------|
/// | any                      | go_to                         | paused          |
/// | any                      | play                          | playing         |
/// | any                      | play_until                    | playing_to_goal |
/// | any but failed           | pause, between two batches    | paused          |
/// | any but failed           | pause, during a batch         | pausing         |
/// | pausing                  | arrive                        | paused          |
/// | playing_to_goal          | arrive, with the goal met     | paused          |
/// | playing, playing_to_goal | limit_to, short of the target | paused          |
/// | any                      | fail                          | failed          |
/// | failed                   | retry                         | paused          |
class Transport {
public:
    enum class State : std::uint8_t {
        paused,           ///< the run goes to the target and stays there; it is seeking until then
        pausing,          ///< the step at which the running batch ends becomes the target
        playing,          ///< the target moves on whenever the run has reached it
        playing_to_goal,  ///< the run goes on at full speed until the simulation reports the goal
        failed,           ///< a batch has thrown, and nothing is tried again until the user asks
    };

    /// A goal for `Simulation::steps_until`. The pointer tells one request from the next.
    using Goal = std::shared_ptr<const std::any>;

    /// What the user wanted when a batch failed.
    struct Intent {
        std::uint64_t target = 0;
        bool is_playing = false;
    };

    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] std::uint64_t step() const { return step_; }
    [[nodiscard]] std::uint64_t target() const { return target_; }
    /// Null unless the state is `playing_to_goal`.
    [[nodiscard]] const Goal& goal() const { return goal_; }
    [[nodiscard]] bool is_playing() const {
        return state_ == State::playing || state_ == State::playing_to_goal;
    }
    [[nodiscard]] bool is_seeking() const { return !is_playing() && target_ != step_; }
    [[nodiscard]] bool has_failed() const { return state_ == State::failed; }

    void go_to(std::uint64_t step);
    void play() { enter(State::playing); }
    void play_until(std::any goal);
    void pause(bool is_batch_running);
    /// Leaves the state `failed`, after a change that may have removed the cause.
    void retry();
    /// Takes up again what a failure interrupted.
    void resume(const Intent& intent);

    /// Before a batch: moves the target on by `steps`, if the run plays and has reached it.
    void extend_target(std::uint64_t steps);
    /// Before a batch: pauses at `last_step`, if the run is on its way past that.
    void limit_to(std::int64_t last_step);
    /// A batch has ended at `step`. `met_goal` is the goal that ended it, or null.
    void arrive(std::uint64_t step, const Goal& met_goal);
    /// A batch has thrown, and left the run at `step`.
    Intent fail(std::uint64_t step);

private:
    void enter(State state);
    /// Whether the run is wanted wherever the running batch ends.
    [[nodiscard]] bool has_open_target() const {
        return state_ == State::pausing || state_ == State::playing_to_goal;
    }

    State state_ = State::paused;
    std::uint64_t step_ = 0;
    std::uint64_t target_ = 0;
    Goal goal_;
};

}  // namespace triptych
