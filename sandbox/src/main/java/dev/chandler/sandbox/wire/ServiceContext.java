package dev.chandler.sandbox.wire;

import java.nio.file.Path;
import java.time.InstantSource;

/**
 * The dependencies that every {@link Service} shares.
 *
 * @param folder the sandbox's folder
 * @param tools the conda environment
 */
public record ServiceContext(Path folder, Path tools, Moto moto, Iam iam, InstantSource clock) {}
