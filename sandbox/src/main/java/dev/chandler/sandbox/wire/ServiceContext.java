package dev.chandler.sandbox.wire;

import java.nio.file.Path;
import java.time.InstantSource;

/**
 * What every {@link Service} works with.
 *
 * @param folder the sandbox's
 * @param tools the conda environment
 */
public record ServiceContext(Path folder, Path tools, Moto moto, Iam iam, InstantSource clock) {}
