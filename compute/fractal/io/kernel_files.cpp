#include "compute/fractal/io/kernel_files.hpp"

#include <algorithm>

#include "compute/fractal/engine/formula/formula.hpp"
#include "compute/language/front/lexer.hpp"

namespace triptych::fractal {
namespace {

/// Removes the comments, and keeps every token on its line.
std::string without_comments(const SourceText& source) {
    std::string text;
    const char* end_of_last = source.text.data();
    for (const language::Token& token : language::tokenize(source)) {
        if (token.kind == language::Token::Kind::end) break;
        const std::string_view gap(end_of_last, token.text.begin());
        if (gap.find('/') == std::string_view::npos) {
            text += gap;
        } else {
            text.append(static_cast<std::size_t>(std::ranges::count(gap, '\n')), '\n');
            text.append(gap.size() - 1 - gap.find_last_not_of(" \t"), ' ');
            if (gap.ends_with('/')) text += ' ';
        }
        text += token.text;
        end_of_last = token.text.end();
    }
    return text + '\n';
}

}  // namespace

bool names_kernel(const Scene& scene) {
    return scene.is_given("kernel");
}

void read_kernel_file(const SourceText& source, Scene& scene) {
    scene.set("kernel",
              KernelText{source.text, std::filesystem::absolute(scene.file()).lexically_normal()}.as_value(
                  source.place));
    for (const auto& [key, value] : {std::pair{"center.re", "0"}, {"center.im", "0"}, {"span", "3"}})
        scene.set(key, yaml::scalar(value));
}

void embed_kernel(Scene& scene) {
    if (names_kernel(scene)) scene.set("kernel", kernel_of(scene).as_value(scene.place_of("kernel")));
}

void name_kernel_file(Scene& scene) {
    if (!names_kernel(scene)) return;
    const KernelText kernel = kernel_of(scene);
    std::error_code ignored;
    if (std::filesystem::is_regular_file(kernel.file, ignored) &&
        read_text(kernel.file, {}).text == kernel.text)
        scene.set("kernel",
                  yaml::scalar(std::filesystem::proximate(kernel.file, scene.folder() / ".").string()));
}

void make_kernel_anonymous(Scene& scene, bool is_for_picture) {
    if (!names_kernel(scene)) return;
    const KernelText kernel = kernel_of(scene);
    scene.set("kernel", KernelText{is_for_picture ? without_comments(kernel.source()) : kernel.text}.as_value(
                            scene.place_of("kernel")));
}

}  // namespace triptych::fractal
