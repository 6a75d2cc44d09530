package dev.chandler.bench.measure;

/** Whether the sandbox's provider sleeps as it does against AWS. */
public enum ProviderWaits {
  REAL,
  NONE
}
