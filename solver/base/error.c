#include "solver/base/error.h"

GQuark stirry_error_quark(void)
{
    return g_quark_from_static_string("stirry-error");
}
