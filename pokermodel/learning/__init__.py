"""pokermodel.learning"""
