"""The pages of a built site, as an adapter or a folder scan reports them."""
