#include "render/shader.hpp"

#include <array>
#include <stdexcept>
#include <string>

#include "compute/common/assets.hpp"

namespace triptych {
namespace {

std::string shader_text(std::string_view file) {
    return file.empty() ? "" : "#line 1\n" + std::string(asset("assets/shaders/" + std::string(file)));
}

/// Compiles a stage and attaches it. Returns the compiler's log if that failed.
std::string attach(GLuint program, GLenum stage, std::string_view file, std::string_view library) {
    if (file.empty()) return "";
    const std::string source =
        "#version 330 core\n" + shader_text("common.glsl") + shader_text(library) + shader_text(file);
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled == GL_TRUE ? "" : std::string(file) + ": " + log.data();
}

}  // namespace

Shader::Shader(const ShaderFiles& files) : program_(glCreateProgram()) {
    const std::string compile_log = attach(program_, GL_VERTEX_SHADER, files.vertex, files.library) +
                                    attach(program_, GL_GEOMETRY_SHADER, files.geometry, files.library) +
                                    attach(program_, GL_FRAGMENT_SHADER, files.fragment, files.library);
    if (!files.captured.empty())
        glTransformFeedbackVaryings(program_, static_cast<GLsizei>(files.captured.size()),
                                    files.captured.data(), GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program_);
    GLint linked = GL_FALSE;
    glGetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    glDeleteProgram(program_);
    throw std::runtime_error("the OpenGL driver refused a shader:\n" + compile_log + log.data());
}

const Shader& ScreenPass::begin(double aspect) const {
    shader_.use();
    shader_.set("aspect", aspect);
    return shader_;
}

void ScreenPass::draw() const {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glBindVertexArray(no_attributes_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void ScreenPass::draw_from(GLuint buffer, GLenum format, Size texels) const {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &largest);
    if (texels.pixels() > static_cast<std::size_t>(largest))
        throw std::runtime_error("this OpenGL driver draws from at most " + std::to_string(largest) +
                                 " samples or cells; use a smaller picture or space");
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
    draw();
    glTexBuffer(GL_TEXTURE_BUFFER, format, 0);  // the buffer goes back to its device
}

}  // namespace triptych
