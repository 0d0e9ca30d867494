#pragma once

#include <gtest/gtest.h>

#include <thread>

#include "app/session/workbench.hpp"
#include "render/context.hpp"
#include "tests/support/scenes.hpp"

namespace triptych::test {

/// A workbench, driven as the frame loop drives it. Needs a current OpenGL context.
class Driven {
public:
    explicit Driven(const std::string& device, SharingPath sharing = SharingPath::interop)
        : bench({.device = device, .sharing = sharing}) {}

    /// Opens it paused at step 0.
    void open(std::string_view text) {
        Scene scene = scene_from(text);
        scene.set("play", yaml::scalar("false"));
        bench.open(OpenedScene{std::move(scene)});
        settle();
    }

    void frame() {
        bench.update(size);
        if (bench.player() != nullptr) bench.player()->draw(size);
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }

    void settle() {
        do {
            frame();
        } while (!bench.is_at_rest());
    }

    Image picture() {
        settle();
        return player().draw(size).read();
    }

    Image picture_at(std::uint64_t wanted) {
        player().go_to(wanted);
        return picture();
    }

    void set(const std::string& key, const std::string& value) {
        bench.edit({{key, yaml::scalar(value, SourceLocation(key))}});
    }
    [[nodiscard]] std::string notice() const { return bench.notice() ? bench.notice()->text : ""; }
    [[nodiscard]] std::uint64_t step() const { return player().draw_context(size).frame.step; }

    [[nodiscard]] Player& player() const {
        if (bench.player() == nullptr) throw std::runtime_error("no scene is running: " + notice());
        return *bench.player();
    }

    Workbench bench;
    Size size{96, 64};
};

}  // namespace triptych::test
