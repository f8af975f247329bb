// Stands in for libedgetpu at its C boundary. As a rule, the delegate takes over no operator.
//
// It is steered through files in the folder $STAND_IN_TPU:
//   devices  a letter for each attached device: p for PCI, u for USB
//   mode     "segfault", "refuse" or "hang" when a delegate is asked for; "work" otherwise
//            "slow" takes over the graph, and computes nothing in 0.1 s; if "stall" follows, that never ends
//   log      gets a line for each delegate that is opened or closed
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
  int type;
  const char *path;
} Device;

// TfLiteDelegate. Its later members stay zero.
typedef struct {
  void *data;
  int (*prepare)(void *context, void *delegate);
  int64_t rest[16];
} Delegate;

// TfLiteRegistration, likewise.
typedef struct {
  void *init, *free, *prepare;
  int (*invoke)(void *context, void *node);
  int64_t rest[16];
} Kernel;

// The start of TfLiteContext.
typedef struct Context {
  size_t tensor_count;
  int (*get_plan)(struct Context *, void **plan);
  void *unused[6];
  int (*replace_nodes)(struct Context *, Kernel, void *plan, void *delegate);
} Context;

static FILE *open_file(const char *name, const char *how) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("STAND_IN_TPU"), name);
  return fopen(path, how);
}

static const char *word_in(const char *name) {
  static char word[32];
  FILE *file = open_file(name, "r");
  if (!fgets(word, sizeof word, file)) word[0] = 0;
  fclose(file);
  return word;
}

static void note(const char *event, const char *device) {
  FILE *file = open_file("log", "a");
  fprintf(file, "%d %s %s\n", getpid(), event, device);
  fclose(file);
}

static int invoke(void *context, void *node) {
  usleep(100000);
  if (!strcmp(word_in("mode"), "stall"))
    for (;;) pause();
  return 0;
}

static int prepare(void *opaque, void *delegate) {
  Context *context = opaque;
  void *plan;
  if (strcmp(word_in("mode"), "slow")) return 0;
  return context->get_plan(context, &plan) || context->replace_nodes(context, (Kernel){.invoke = invoke}, plan, delegate);
}

Device *edgetpu_list_devices(size_t *count) {
  const char *letters = word_in("devices");
  *count = strlen(letters);
  Device *devices = *count ? calloc(*count, sizeof(Device)) : NULL;
  for (size_t index = 0; index < *count; index++) devices[index] = (Device){letters[index] == 'u', "stand-in"};
  return devices;
}

void edgetpu_free_devices(Device *devices) { free(devices); }

Delegate *tflite_plugin_create_delegate(char **keys, char **values, size_t count, void (*report)(const char *)) {
  const char *mode = word_in("mode");
  if (!strcmp(mode, "segfault")) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    raise(SIGSEGV);
  }
  while (!strcmp(mode, "hang")) pause();
  if (!strcmp(mode, "refuse") || count != 1 || strcmp(keys[0], "device")) return NULL;
  Delegate *delegate = calloc(1, sizeof(Delegate));
  *delegate = (Delegate){.data = strdup(values[0]), .prepare = prepare};
  note("open", delegate->data);
  return delegate;
}

void tflite_plugin_destroy_delegate(Delegate *delegate) {
  if (!delegate) return;  // LiteRT also destroys what it could not create
  note("close", delegate->data);
  free(delegate->data);
  free(delegate);
}
