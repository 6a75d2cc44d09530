package dev.chandler.api;

/** What Chandler does about a difference between a spec and the cloud. Spelled as in manifests. */
public enum Drift {
  Repair,
  Report
}
