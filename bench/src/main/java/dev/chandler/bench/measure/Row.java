package dev.chandler.bench.measure;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.util.ArrayList;

/**
 * One comparison between Chandler and a peer.
 *
 * @param work a description of what one sample measures
 */
public record Row(String name, String work, Figures ours, Figures peer) {
  /** One side of a comparison. */
  @FunctionalInterface
  public interface Side {
    Sample take(int round) throws IOException, InterruptedException;
  }

  /** Samples the two sides alternately, so that both run under the same machine conditions. */
  public static Row of(String name, String work, int pairs, Side ours, String peerName, Side peer)
      throws IOException, InterruptedException {
    var ourSamples = new ArrayList<Sample>();
    var peerSamples = new ArrayList<Sample>();
    for (int round = 0; round < pairs; round++) {
      ourSamples.add(ours.take(round));
      peerSamples.add(peer.take(round));
      System.err.printf(
          "%s, pair %d of %d: %.3f s against %.3f s%n",
          name, round + 1, pairs, ourSamples.getLast().seconds(), peerSamples.getLast().seconds());
    }
    return new Row(
        name, work, Figures.of("Chandler", ourSamples), Figures.of(peerName, peerSamples));
  }

  @JsonProperty
  public double ratio() {
    return peer.seconds() / ours.seconds();
  }
}
