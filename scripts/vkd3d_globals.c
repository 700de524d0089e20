// Debian builds vkd3d's archives for executables, so their code reaches four of the C library's variables in a way that
// a shared library cannot. setup.sh points it at these copies.
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>

#pragma GCC visibility push(hidden)
FILE *vkd3dCopy_stdin, *vkd3dCopy_stdout, *vkd3dCopy_stderr;
char* vkd3dCopy_program_invocation_name;
#pragma GCC visibility pop

__attribute__((constructor)) static void copyGlobals(void) {
  vkd3dCopy_stdin = stdin;
  vkd3dCopy_stdout = stdout;
  vkd3dCopy_stderr = stderr;
  vkd3dCopy_program_invocation_name = program_invocation_name;
}
