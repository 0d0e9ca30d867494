#include "app/panels/circuit/document.hpp"

#include <fstream>
#include <sstream>

#include "compute/circuit/sim/editing/circuit_file.hpp"
#include "compute/common/user_folders.hpp"
#include "compute/scene/scene_writer.hpp"
#include "render/circuit/view.hpp"

namespace triptych::circuit {
namespace {

constexpr double seconds_between_autosaves = 0.5;
/// Starts an autosave's last line, which names the file that was being edited.
constexpr std::string_view origin_mark = "\n# Edits of: ";

std::string parameters_of(const Scene& scene) {
    std::string text;
    for (const char* key : {"global_probability", "conversion_interval", "trials", "seed"})
        text += scene.text(key) + ' ';
    return text;
}

/// The file whose edits an autosave holds. Empty if the autosave names none, or is gone.
std::filesystem::path origin_of(const std::filesystem::path& autosave) {
    std::ostringstream bytes;
    bytes << std::ifstream(autosave).rdbuf();
    const std::string text = bytes.str();
    const std::size_t mark = text.rfind(origin_mark);
    return mark != std::string::npos ? text.substr(mark + origin_mark.size()) : "";
}

}  // namespace

Document::Document(const Player& player)
    : editor_(snapshot_of(player.draw_context({})).loaded, edits_of(player.present())),
      space_(player.present().find("space")),
      loaded_(editor_.base()),
      present_(player.present().unmoved()) {
    const std::filesystem::path& file = player.scene().file();
    if (Autosave::is_autosave(file)) {
        autosave_.emplace(file);
        recovered_from_ = origin_of(file);
        return;
    }
    autosave_.emplace(Autosave::unused_path(player.present().title()));
    if (is_saved_scene(file)) path_ = file;
    saved_ = version();
}

Document::~Document() {
    if (writing_.valid()) writing_.wait();
    if (!needs_autosave() || discarded_ == autosave_version()) {
        autosave_->remove();
    } else if (autosaved_ != autosave_version()) {
        autosave();
        writing_.wait();
    }
}

Document::Version Document::version() const {
    return {editor_.version(), path_ ? parameters_of(present_) : ""};
}

Document::Version Document::autosave_version() const {
    Version full = version();
    if (const yaml::SharedNode& keyframes = present_.find("keyframes"))
        full.second += yaml::to_flow_text(*keyframes);
    return full;
}

bool Document::belongs_to(const Player& player) const {
    return player.present().find("space") == space_;
}

void Document::update(Player& player, bool has_unsaved_tweaks) {
    present_ = player.present().unmoved();
    has_unsaved_tweaks_ = has_unsaved_tweaks;
    const std::shared_ptr<const Circuit>& loaded = snapshot_of(player.draw_context({})).loaded;
    if (std::exchange(loaded_, loaded) != loaded && !editor_.edits().empty()) move_to_start(player);
    if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    if (writing_.valid()) writing_.get();
    if (!needs_autosave() && std::exchange(autosaved_, std::nullopt)) autosave_->remove();
    if (is_busy() && (!autosaved_ || since_autosave_.seconds() > seconds_between_autosaves)) autosave();
}

void Document::autosave() {
    autosaved_ = autosave_version();
    since_autosave_.restart();
    Scene scene = present_;
    scene.set("title", yaml::scalar(scene.title()));
    scene.set("play", yaml::scalar("false"));
    std::string origin = path_ ? std::filesystem::absolute(*path_) : recovered_from_;
    // A comment cannot hold every name.
    const bool is_plain =
        std::ranges::all_of(origin, [](char character) { return character >= ' ' && character <= '~'; });
    origin = origin.empty() || !is_plain ? "" : std::string(origin_mark) + origin;
    writing_ = std::async(std::launch::async, [this, scene = std::move(scene), circuit = editor_.circuit(),
                                               origin] {
        try {
            autosave_->write(circuit_text(scene, *circuit) + origin);
        } catch (const std::exception& error) {
            throw std::runtime_error(std::string("The edits are not kept against a crash: ") + error.what());
        }
    });
}

// While a player replays its way to the last edit, it shows earlier steps that the user has not gone back to.
u64 Document::step(const Player& player) const {
    const u64 shown = player.draw_context({}).frame.step;
    const std::size_t due = edits_by(editor_.edits(), player.target());
    return std::min(player.target(), std::max(shown, due == 0 ? 0 : editor_.edits()[due - 1].change->step));
}

Circuit Document::as_seen(const Player& player) const {
    Circuit seen = *circuit(player);
    const Snapshot& snapshot = snapshot_of(player.draw_context({}));
    if (step(player) == 0) return seen;
    seen.space =
        cropped(read_cells(snapshot, player.buffer().name(), snapshot.sheet.space), seen.space.box());
    // The frame may lack the newest edits.
    const std::vector<CircuitEdit>& edits = editor_.edits();
    for (std::size_t i = snapshot.edits ? snapshot.edits->items.size() : 0; i < edits_by(edits, step(player));
         ++i)
        paint(edits[i].change->cells, seen.space);
    return seen;
}

bool Document::is_shown(const Player& player) {
    return snapshot_of(player.draw_context({})).edits == player.present().find("edits");
}

std::size_t Document::commit(Player& player, Change change, bool continues) {
    change.step = step(player);
    const std::size_t dropped = editor_.commit(std::move(change), continues);
    publish(player);
    return dropped;
}

void Document::undo(Player& player) {
    if (editor_.can_undo()) return_to(player, std::min(editor_.undo(), step(player)));
}

void Document::redo(Player& player) {
    if (editor_.can_redo()) return_to(player, editor_.redo());
}

void Document::return_to(Player& player, u64 step) {
    publish(player);
    const bool was_playing = player.is_playing();
    player.go_to(step);
    if (was_playing) player.play();
}

void Document::move_to_start(Player& player) {
    editor_.move_to_start();
    if (!editor_.edits().empty()) publish(player);
}

// Edits apply to the circuit as it was loaded, and its files may be saved over. So the scene gets a copy of
// it, which a restart and a picture then use.
void Document::publish(Player& player) {
    if (std::exchange(names_files_, false)) {
        for (const Edit& edit : keys_of(*editor_.base())) player.apply(edit);
        space_ = player.present().find("space");
    }
    player.apply({"edits", editor_.node()});
}

std::filesystem::path Document::suggested_path(const Player& player) const {
    if (path_) return *path_;
    const std::filesystem::path& file = player.scene().file();
    if (Autosave::is_autosave(file)) return recovered_from_.empty() ? "recovered.yaml" : recovered_from_;
    return path_for_edits(file);
}

std::vector<std::filesystem::path> Document::save(Player& player, const std::filesystem::path& path) {
    Scene scene = player.present();
    scene.set("play", yaml::scalar("false"));
    // A title that is only the old file's name follows the new one.
    const std::filesystem::path old = path_.value_or(recovered_from_.empty() ? "untitled" : recovered_from_);
    if (scene.text("title") == old.stem()) scene.set("title", nullptr);
    publish(player);
    std::vector<std::filesystem::path> kept = save_circuit(scene, *editor_.circuit(), path);
    if (!scene.is_given("title")) player.apply({"title", yaml::scalar(path.stem())});
    path_ = path;
    present_ = player.present().unmoved();
    has_unsaved_tweaks_ = false;
    saved_ = version();
    if (writing_.valid()) writing_.wait();
    autosave_->remove();
    autosave_.emplace(Autosave::unused_path(player.present().title()));
    return kept;
}

}  // namespace triptych::circuit
