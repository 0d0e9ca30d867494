#pragma once

#include <optional>

#include "compute/scene/parameter.hpp"

namespace triptych {

/// The course of one key, which may be a member of a mapping, such as `params.c`.
struct Track {
    struct Stop {
        std::uint64_t step = 0;
        yaml::SharedNode value;
        bool eases = false;  ///< the way to it starts and ends gently
    };

    std::string key;
    const Parameter* parameter = nullptr;
    std::vector<Stop> stops{};  ///< by rising step

    /// Before the first stop it comes from `start`, the value at step 0, unless that is null.
    [[nodiscard]] yaml::SharedNode value_at(const Scene& run, const yaml::SharedNode& start,
                                            std::uint64_t step) const;
    /// The largest number if there is none.
    [[nodiscard]] std::uint64_t next_change_after(std::uint64_t step) const;
};

/// A scene's `keyframes`, key by key.
class Keyframes {
public:
    Keyframes() = default;
    /// Throws InputError for a fault in the list.
    Keyframes(const yaml::Node& list, const Scene& scene);

    [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
    [[nodiscard]] const Track* find(std::string_view key) const;
    [[nodiscard]] bool moves(Parameter::Effect effect) const;
    /// Rising.
    [[nodiscard]] std::vector<std::uint64_t> steps() const;
    /// Tells apart keyframes that make a simulation take different courses. Empty if they leave it alone.
    [[nodiscard]] std::string course_text() const;

    /// These return a new value for `keyframes`, or null for none.
    [[nodiscard]] yaml::SharedNode with(std::uint64_t step, const std::vector<Edit>& values) const;
    [[nodiscard]] yaml::SharedNode without(std::uint64_t step) const;
    [[nodiscard]] yaml::SharedNode with_easing(std::uint64_t step, bool eases) const;

private:
    void add(const Scene& scene, const std::string& key, const SourceLocation& place,
             const Track::Stop& stop);
    [[nodiscard]] yaml::SharedNode node() const;

    std::vector<Track> tracks_;
};

}  // namespace triptych
