// The columns: what the engines keep for each body besides its Body. A column is a table by id, so the sort
// never moves it, and it has the same type in both precisions.
//
// To add one, give FOR_EACH_COLUMN another entry. The engines then allocate it, pass it to the kernels,
// return it in each Reading and carry it to another device. A column that decides results must also go into
// the checkpoint.
#ifndef TRIPTYCH_ASTEROIDS_COLUMNS_H
#define TRIPTYCH_ASTEROIDS_COLUMNS_H

#include "compute/device/dialect.h"

BEGIN_SHARED_CODE(asteroids)

/// What collisions have left on a body. Only pictures use it.
typedef struct {
    u32 hits;
    u32 step;  ///< the low bits of the number of steps that were done after the last hit
} Mark;

/// Expands to DO(type, name) for each column.
#define FOR_EACH_COLUMN(DO) DO(Mark, mark)

#define COLUMN_VALUE(Type, name) Type name;
#define COLUMN_POINTER(Type, name) GLOBAL Type* name;
#define COLUMN_READ(Type, name) row.name = columns->name[id];

/// One body's values in all columns. A new body's are all zero.
typedef struct {
    FOR_EACH_COLUMN(COLUMN_VALUE)
} ColumnRow;

/// Where each column starts.
typedef struct {
    FOR_EACH_COLUMN(COLUMN_POINTER)
} Columns;

SHARED_FUNCTION ColumnRow column_row(const Columns* columns, u32 id) {
    ColumnRow row;
    FOR_EACH_COLUMN(COLUMN_READ)
    return row;
}

END_SHARED_CODE

#endif
