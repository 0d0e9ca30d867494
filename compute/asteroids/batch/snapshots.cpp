#include "compute/asteroids/batch/snapshots.hpp"

#include <fmt/format.h>

#include "compute/asteroids/batch/tables.hpp"
#include "compute/asteroids/model/body.h"

namespace triptych::asteroids {
namespace {

/// Calls `visit` with each body that is not gone, in order of id.
void for_each_present(Stepper& stepper, const std::function<void(u32 id, const Body& body)>& visit) {
    stepper.engine().for_each([&](u32 id, const Reading& reading) {
        if (!is_gone(&reading.body)) visit(id, reading.body);
    });
}

u64 count_present(Stepper& stepper) {
    u64 count = 0;
    for_each_present(stepper, [&](u32 /*id*/, const Body& /*body*/) { ++count; });
    return count;
}

/// Writes VTK's XML PolyData with a vertex for each body. The arrays follow as raw bytes, each after its
/// size.
void write_vtk(ByteWriter& file, Stepper& stepper) {
    const u64 count = count_present(stepper);
    u64 offset = 0;
    const auto declare = [&](std::string_view type, std::string_view name, u64 components) {
        return fmt::format(
            R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
            "\n",
            type, name, components, std::exchange(offset, offset + 8 + 8 * components * count));
    };
    std::string head = fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData>
<FieldData>
<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{0}</DataArray>
</FieldData>
<Piece NumberOfPoints="{1}" NumberOfVerts="{1}">
)",
                                   stepper.state().time(), count);
    head += "<Points>\n" + declare("Float64", "position", 3) + "</Points>\n";
    head += "<PointData Scalars=\"radius\" Vectors=\"velocity\">\n" + declare("Float64", "velocity", 3);
    head += declare("Float64", "radius", 1);
    head += declare("Float64", "mass", 1);
    head += declare("Int64", "id", 1) + "</PointData>\n";
    head += "<Verts>\n" + declare("Int64", "connectivity", 1);
    head += declare("Int64", "offsets", 1) + "</Verts>\n";
    file.write_text(head + "</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");

    const auto put = [&](const auto& value) { file.write(std::as_bytes(std::span(&value, 1))); };
    const auto append = [&](auto value_of) {
        put(u64{count * sizeof value_of(0, Body{})});
        for_each_present(stepper, [&](u32 id, const Body& body) { put(value_of(id, body)); });
    };
    append([](u32 /*id*/, const Body& body) { return std::to_array(body.position); });
    append([](u32 /*id*/, const Body& body) { return std::to_array(body.velocity); });
    append([](u32 /*id*/, const Body& body) { return body.radius; });
    append([](u32 /*id*/, const Body& body) { return mass_of(body); });
    append([](u32 id, const Body& /*body*/) { return u64{id}; });
    for (const u64 first : {0U, 1U}) {
        put(8 * count);
        for (u64 vertex = 0; vertex < count; ++vertex) put(first + vertex);
    }
    file.write_text("\n</AppendedData>\n</VTKFile>\n");
}

/// Writes extended XYZ. The format asks for a chemical element, and X stands for none.
void write_xyz(ByteWriter& file, Stepper& stepper) {
    std::string cell;
    if (const std::optional<Box>& box = stepper.physics().box) {
        cell = fmt::format(R"(Lattice="{0} {7} 0 0 {1} 0 0 0 {2}" Origin="{3}" pbc="{4} {5} {6}" )",
                           box->max[0] - box->min[0], box->max[1] - box->min[1], box->max[2] - box->min[2],
                           fmt::join(box->min, " "), box->wraps(0) ? 'T' : 'F', box->wraps(1) ? 'T' : 'F',
                           box->wraps(2) ? 'T' : 'F', stepper.engine().shear_shift());
    }
    file.write_text(fmt::format(
        "{}\n{}Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:id:I:1 Time={} Timestep={}\n",
        count_present(stepper), cell, stepper.state().time(), stepper.state().step));
    for_each_present(stepper, [&](u32 id, const Body& body) {
        file.write_text(fmt::format("X {} {} {} {} {}\n", fmt::join(body.position, " "),
                                    fmt::join(body.velocity, " "), body.radius, mass_of(body), id));
    });
}

}  // namespace

std::vector<std::string> snapshot_names(u64 formats, std::optional<u64> step) {
    const std::string number = step ? fmt::format("{:09}", *step) : "+([0-9])";
    std::vector<std::string> names;
    for (u64 bit = 1; const char* extension : {"csv", "vtp", "xyz"}) {
        if ((formats & bit) != 0) names.push_back(fmt::format("snapshots/bodies-{}.{}", number, extension));
        bit *= 2;
    }
    return names;
}

void write_snapshot(ResultSink& sink, u64 formats, Stepper& stepper, const BodyNames& body_names) {
    for (const std::string& name : snapshot_names(formats, stepper.state().step)) {
        if (name.ends_with(".csv")) {
            const std::unique_ptr<TableWriter> table = sink.table(name, body_columns(stepper, body_names));
            add_body_rows(*table, stepper, body_names);
            table->commit();
        } else {
            const std::unique_ptr<ByteWriter> file = sink.document(name);
            (name.ends_with(".vtp") ? write_vtk : write_xyz)(*file, stepper);
            file->commit();
        }
    }
}

}  // namespace triptych::asteroids
