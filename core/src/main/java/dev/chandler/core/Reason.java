package dev.chandler.core;

/** Why an object is where it is. These names appear in status and Events, and never change. */
public enum Reason {
  Proven,
  NotProven,
  Planning,
  Applying,
  WaitingForDependency,
  WaitingForCloud,
  Retrying,
  InvalidSpec,
  NamespaceNotAdmitted,
  AccountChanged,
  NameTaken,
  SecretConflict,
  AwaitingApproval,
  CannotAdopt,
  NotEmpty,
  InUse,
  Suspended,
  Standby,
  StateConflict,
  Vanished,
  CloudRefused,
  TimedOut,
  LedgerUnreadable
}
