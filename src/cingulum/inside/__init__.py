"""What the web page shows of the brain, beyond the public interface."""
