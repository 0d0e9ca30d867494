// The CSV files of `triptych run`.
#pragma once

#include "compute/asteroids/sim/stepper.hpp"
#include "compute/common/file.hpp"

namespace triptych::asteroids {

/// Added up in order of id, so that it has the same bits in every run.
struct ConservedTotals {
    u64 bodies = 0;
    double mass = 0, kinetic_energy = 0, potential_energy = 0;
    Triple momentum{};
    Triple angular_momentum{};  ///< around the origin

    void add(const Reading& reading);
    /// Throws if a body's state has overflowed.
    void require_finite() const;
};

/// Of the bodies that have not merged into others. The caller commits the file.
ConservedTotals write_bodies(OutputFile& file, Stepper& field, const BodyNames& body_names);
void write_pairs(const std::filesystem::path& path, std::span<const Pair> pairs);
void write_skipped(const std::filesystem::path& path, std::span<const SkippedRow> rows);

constexpr std::string_view totals_header =
    "step,time,bodies,collisions,mass,kinetic_energy,potential_energy,energy,"
    "momentum_x,momentum_y,momentum_z,angular_momentum_x,angular_momentum_y,angular_momentum_z\n";
std::string totals_row(Stepper& field);

constexpr std::string_view collisions_header = "step,time,a,b,speed\n";
/// Of the step that started at `time` with `step` steps done.
std::string collision_rows(std::vector<Event> events, u64 step, double time);

/// A table that is written as the run goes, so that it can be watched, and a checkpoint can refer to its
/// length.
class GrowingTable {
public:
    /// Keeps the first `length` bytes. Throws InputError if the file has fewer.
    GrowingTable(std::filesystem::path path, std::string_view header, u64 length);

    void write(std::string_view rows);
    [[nodiscard]] u64 length() const { return length_; }
    /// Returns once all is on the disk. Any thread may call it.
    void secure() const;

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    u64 length_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace triptych::asteroids
