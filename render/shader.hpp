// Compiles shader programs, and runs full-screen passes.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <string_view>

#include "compute/common/image.hpp"
#include "render/gl_object.hpp"

namespace triptych {

/// Files in assets/shaders. An empty name leaves its part out.
struct ShaderFiles {
    std::string_view vertex;
    std::string_view fragment{};
    std::string_view library{};  ///< code that is put in front of each stage
    std::string_view geometry{};
    std::span<const char* const> captured{};  ///< the outputs that transform feedback writes, interleaved
};

/// A linked shader program. It must be in use when a uniform is set.
class Shader {
public:
    explicit Shader(const ShaderFiles& files);
    Shader(std::string_view vertex_file, std::string_view fragment_file)
        : Shader(ShaderFiles{vertex_file, fragment_file}) {}
    Shader(const Shader&) = delete;
    Shader& operator=(const Shader&) = delete;
    ~Shader() { glDeleteProgram(program_); }

    void use() const { glUseProgram(program_); }

    void set(const char* name, int value) const { glUniform1i(find(name), value); }
    void set(const char* name, double value) const { glUniform1f(find(name), static_cast<float>(value)); }
    void set(const char* name, glm::ivec2 value) const { glUniform2i(find(name), value.x, value.y); }
    void set(const char* name, glm::vec2 value) const { glUniform2f(find(name), value.x, value.y); }
    void set(const char* name, glm::vec3 value) const { glUniform3f(find(name), value.x, value.y, value.z); }
    void set(const char* name, glm::vec4 value) const { glUniform4fv(find(name), 1, &value.x); }
    void set(const char* name, const glm::mat4& value) const {
        glUniformMatrix4fv(find(name), 1, GL_FALSE, &value[0].x);
    }
    void set(const char* name, std::span<const glm::vec3> values) const {
        glUniform3fv(find(name), static_cast<GLsizei>(values.size()), &values[0].x);
    }

private:
    [[nodiscard]] GLint find(const char* name) const { return glGetUniformLocation(program_, name); }

    GLuint program_ = 0;
};

/// A fragment shader run over the whole viewport. Its input `view` is the offset from the centre, right and
/// up, in viewport heights.
class ScreenPass {
public:
    explicit ScreenPass(std::string_view fragment_file, std::string_view library = {})
        : shader_(ShaderFiles{"screen.vert", fragment_file, library}) {}

    /// Puts the shader in use, to set its uniforms.
    [[nodiscard]] const Shader& begin(double aspect) const;
    void draw() const;
    /// Draws with `buffer` as the buffer texture of unit 0, so that the shader reads it where it lies.
    void draw_from(GLuint buffer, GLenum format, Size texels) const;

private:
    Shader shader_;
    GlVertexArray no_attributes_;
    GlTexture texture_;
};

}  // namespace triptych
