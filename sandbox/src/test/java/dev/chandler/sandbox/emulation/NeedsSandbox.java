package dev.chandler.sandbox.emulation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Marks a test that starts an {@link Emulator}. {@code ./dev unit} leaves it out. */
@Retention(RetentionPolicy.RUNTIME)
@Tag("integration")
@interface NeedsSandbox {}
