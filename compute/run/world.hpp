#pragma once

#include <functional>

#include "compute/run/demand.hpp"
#include "compute/run/run_output.hpp"
#include "compute/run/simulation.hpp"
#include "render/view.hpp"

namespace triptych {

class Tools;

struct Benchmark {
    std::string_view name;
    std::string_view unit;
    /// Sets the work up. Each call of the result does some, and returns how many units that was.
    std::function<std::function<double()>(Device& device)> prepare;
};

/// All that the program knows about a kind of scene.
struct World {
    std::string_view kind;
    std::string_view title;
    std::string_view mouse_help;
    std::vector<Parameter> parameters;
    /// Its steps only move the camera, so resetting the view resets the run too.
    bool steps_move_camera = false;
    /// It keeps earlier states, so undo goes back to the step of what it undoes.
    bool goes_back_quickly = false;

    /// Of other programs' files that open as a scene of this kind, in lower case.
    std::vector<std::string_view> foreign_extensions{};
    /// Sets what such a file says.
    void (*read_foreign)(const SourceText& source, Scene& scene) = nullptr;
    /// Once a scene is read or set: replaces names of files that drawing needs by their contents. May be
    /// null.
    std::function<void(Scene& scene)> embed_files{};
    /// Before a scene is saved: names those files again whose contents it still has. May be null.
    void (*name_files)(Scene& scene) = nullptr;
    /// For a scene that goes into a picture, or comes from one: removes the paths that its keys hold besides
    /// the names of its inputs, and their comments too if it `is_for_picture`. May be null.
    void (*make_anonymous)(Scene& scene, bool is_for_picture) = nullptr;
    /// For a scene from a picture of version 1: states the defaults that have changed since. May be null.
    void (*migrate_picture)(Scene& scene) = nullptr;
    /// Whether the scene is computed by a kernel in the language, which changes what `auto` takes. Null for a
    /// world that has no formulas, and so does not run on `gl`.
    bool (*has_formula)(const Scene& scene) = nullptr;

    /// Throws InputError if the keys, each sound alone, make no sense together. Reads no file. May be null.
    void (*check)(const Scene& scene) = nullptr;
    /// What the demand costs, for `auto`, with that many workers on `cpu`. It may read the scene's files.
    Workload (*estimate)(const Scene& scene, const Demand& demand, unsigned workers) = nullptr;
    /// Reads the scene's files. Throws InputError for a fault in them or in the scene.
    std::function<std::unique_ptr<Simulation>(const Scene& scene, Device& device)> load{};
    /// Needs a current OpenGL context.
    std::unique_ptr<View> (*make_view)() = nullptr;
    /// What it adds to the window.
    std::vector<std::shared_ptr<Tools> (*)()> tools{};
    /// `triptych run`.
    std::function<void(const Scene& scene, Device& device, RunOutput& output)> run{};
    std::vector<std::string_view> run_options{};  ///< that it takes
    /// Patterns for its checkpoint, and for the results whose names no user would choose by chance.
    std::vector<std::string> run_files{};

    std::vector<Benchmark> benchmarks{};
    /// Throws std::runtime_error if the device gets a known answer wrong.
    std::function<void(Device& device)> check_answers{};
    /// A small scene that needs no files, and whose picture changes with each step.
    std::string_view sample_scene{};
};

const std::vector<World>& worlds();

bool runs_formula(const Scene& scene);

}  // namespace triptych
