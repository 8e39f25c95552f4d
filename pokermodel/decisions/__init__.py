"""pokermodel.decisions"""
