#pragma once

#include <any>
#include <stop_token>

#include "compute/common/image.hpp"
#include "compute/device/device.hpp"
#include "compute/scene/scene.hpp"

namespace triptych {

struct PaintRequest {
    Size size;
    bool is_draft = false;  ///< a quick, coarse result is better than a slow one
    std::stop_token stop{};
    /// It may return early with a coarse frame, and is then asked again. Anything new starts with a draft.
    bool allows_stages = false;
    /// Of the film that this is a frame of. Its frames come in order, but need not start with the first. A
    /// coarse frame then asks to be painted again.
    struct Film {
        std::uint64_t frames = 1;
        std::uint64_t last_step = 0;
    };
    std::optional<Film> film{};
    /// Only if the simulation `paints_pixels` need it heed this.
    TileRegion region{size};
    bool is_for_window = false;
};

/// What a filled draw buffer holds.
struct Frame {
    std::uint64_t step = 0;
    bool is_coarse = false;  ///< painting again, not as a draft, would look better
    std::any details;        ///< for the world's View
};

/// The last step that gives right answers, and why. -1 if not even step 0 does.
struct StepLimit {
    std::int64_t last_step = INT64_MAX;
    std::string cause{};
    SourceLocation place{};

    void require(std::uint64_t step) const {
        if (static_cast<std::int64_t>(step) > last_step) throw InputError(place, cause);
    }
};

/// How far a simulation may go without passing a goal.
struct Lookahead {
    std::uint64_t steps = 0;  ///< at least one
    bool meets_goal = false;  ///< with the last of them
};

/// A loaded scene's state on a device. It uses no OpenGL, and one thread at a time. Scenes given to it hold
/// the parameters of the present step.
class Simulation {
public:
    Simulation() = default;
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    virtual ~Simulation() = default;

    /// About what was loaded.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

    /// Takes over the parameters that may change without a restart.
    virtual void configure(const Scene& scene) = 0;
    virtual void advance(std::uint64_t first_step, std::uint64_t steps) = 0;
    /// From any thread, once it is no longer wanted: a long step may then end early, by throwing.
    virtual void abandon() {}
    /// Back to step 0, on `device`. It needs nothing of the old device, so it also recovers from a lost one.
    virtual void restart_on(Device& device) = 0;
    /// Carries the state over. If that fails, it stays where it was.
    virtual void move_to(Device& device) = 0;

    /// From now on it may keep earlier states for `follow`, in bounded memory.
    virtual void keep_states() {}
    /// Is told the whole `run`, with its journal, before each move from `step` to `target`. Returns the step
    /// to go on from, at which it then is: `target` at most, and before anything that has changed in the run.
    /// Nothing if it must be started again.
    virtual std::optional<std::uint64_t> follow(const Scene& /*run*/, std::uint64_t step,
                                                std::uint64_t target) {
        return target < step ? std::nullopt : std::optional(step);
    }
    /// Looks at most `steps` ahead for a goal, whose type is the world's own.
    virtual Lookahead steps_until(const std::any& /*goal*/, std::uint64_t /*first_step*/,
                                  std::uint64_t steps) {
        return {steps};
    }

    [[nodiscard]] virtual StepLimit limit(const Scene& /*scene*/, Size /*size*/) const { return {}; }
    /// Whether each cutout of a picture needs a frame of its own.
    [[nodiscard]] virtual bool paints_pixels() const { return false; }
    /// How many bytes `paint` will fill.
    [[nodiscard]] virtual std::size_t frame_bytes(const Scene& scene, const PaintRequest& request) const = 0;
    /// Nothing if it was stopped.
    virtual std::optional<Frame> paint(const Scene& scene, std::uint64_t step, const PaintRequest& request,
                                       Buffer& target) = 0;
};

}  // namespace triptych
