"""What a survivor sees over the world, and the words and pictures that their screens share."""
