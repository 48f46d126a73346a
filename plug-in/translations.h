#pragma once

/* Tells gettext where the catalogues are, for the hosts that libgimp does not tell. */
void stirry_bind_translations(void);
