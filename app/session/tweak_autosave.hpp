// The autosave of a world that has no editor with an autosave of its own.
#pragma once

#include "app/session/autosave.hpp"
#include "app/session/workbench.hpp"

namespace triptych {

/// Keeps a scene's unsaved keyframes and parameters in an autosave, which stays after this ends unless it is
/// discarded.
class TweakAutosave {
public:
    /// The workbench must outlive it.
    explicit TweakAutosave(Workbench& workbench) : workbench_(workbench), writer_(workbench.on_progress()) {}
    TweakAutosave(const TweakAutosave&) = delete;
    TweakAutosave& operator=(const TweakAutosave&) = delete;
    ~TweakAutosave();

    /// Call once a frame, while the workbench has a player. Throws if a write has failed.
    void update();
    /// Removes the autosave, once the user has saved the tweaks or given them up.
    void discard();

private:
    void start_writing();

    Workbench& workbench_;
    std::uint64_t source_count_ = 0;
    std::optional<Autosave> autosave_;
    std::optional<Scene> latest_;
    bool is_outdated_ = false;  // `latest_` is still to be written
    Worker writer_;             // last, so that it ends before what it uses
};

}  // namespace triptych
