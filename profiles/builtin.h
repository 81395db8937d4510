/* The name of the profile that is compiled in. */
#ifndef FRAGSIM_PROFILES_BUILTIN_H
#define FRAGSIM_PROFILES_BUILTIN_H

#define BUILTIN_PROFILE "mvs10p"

#endif
