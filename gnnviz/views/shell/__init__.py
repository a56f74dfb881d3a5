"""What every view shares: panes, controls, and the script that shows them."""
