// A device that compiles its source with cc, and copies out only when it is waited for.
#include <offloadcc/device.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct arena {
  unsigned char *memory;
  int pending;
  struct {
    offloadcc_piece piece;
    void *into;
  } copies[64];
};

static uint32_t count(void) { return 3; }

static const char *open_device(uint32_t number) {
  fprintf(stderr, "vendor: device %u\n", number);
  return number == 2 ? "device 2 is broken" : NULL;
}

static void *create_arena(uint64_t size) {
  struct arena *self = calloc(1, sizeof *self);
  self->memory = aligned_alloc(256, (size + 255) / 256 * 256);
  return self;
}

static void destroy_arena(void *self) {
  free(((struct arena *)self)->memory);
  free(self);
}

static const char *copy_in(void *self, offloadcc_piece piece, const void *from) {
  if (piece.name)
    fprintf(stderr, "vendor: in %s %lu\n", piece.name, piece.size);
  memcpy(((struct arena *)self)->memory + piece.offset, from, piece.size);
  return NULL;
}

static const char *copy_out(void *given, offloadcc_piece piece, void *into) {
  struct arena *self = given;
  if (piece.name)
    fprintf(stderr, "vendor: out %s %lu\n", piece.name, piece.size);
  self->copies[self->pending].piece = piece;
  self->copies[self->pending++].into = into;
  return self->pending == 64 ? "too many copies" : NULL;
}

static const char *wait_for(void *given) {
  struct arena *self = given;
  while (self->pending) {
    offloadcc_piece piece = self->copies[--self->pending].piece;
    memcpy(self->copies[self->pending].into, self->memory + piece.offset, piece.size);
  }
  return NULL;
}

static const char *compile(const char *source, uint64_t size, const char *flags, void **program) {
  if (!strstr(flags, "-DFROM_THE_PLUGIN"))
    return "the flags are missing";
  static int images;
  char command[80];
  sprintf(command, "cc -w -shared -fPIC -xc - -o ./vendor-kernels%d.so", ++images);
  FILE *compiler = popen(command, "w");
  fwrite(source, 1, size, compiler);
  fputs("const offloadcc_kernel *const list = offloadcc_kernel_list;\n", compiler);
  if (pclose(compiler))
    return "cc failed";
  *program = *(void **)dlsym(dlopen(strrchr(command, ' ') + 1, RTLD_NOW), "list");
  return NULL;
}

static const char *launch(void *self, const offloadcc_work *work) {
  const offloadcc_kernel *kernel = work->program;
  while (strcmp(kernel->name, work->kernel))
    ++kernel;
  if (work->properties)
    fprintf(stderr, "vendor: width %ld, depth %ld\n", work->properties[0], work->properties[1]);
  for (int thread = 0; thread < (work->count == 1 ? 1 : 3); ++thread)
    kernel->code(((struct arena *)self)->memory, work->arguments, thread, work->count == 1 ? 1 : 3);
  return NULL;
}

static const offloadcc_device device = {
    .version = OFFLOADCC_DEVICE_VERSION,
    .target = "vendor",
    .defers = OFFLOADCC_DEFERS_COPY_OUT,
    .count = count,
    .open = open_device,
    .create_arena = create_arena,
    .destroy_arena = destroy_arena,
    .copy_in = copy_in,
    .copy_out = copy_out,
    .compile = compile,
    .launch = launch,
    .wait = wait_for,
};
OFFLOADCC_DEVICE(device);
